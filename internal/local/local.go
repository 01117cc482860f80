// Package local drives a review in this process, on a checkout. It does with
// goroutines what the controller does with Jobs, and like the controller it
// leaves every decision to review.Next.
package local

import (
	"context"
	"time"

	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/knowledge"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/task"
)

// Options says what to review, and how.
type Options struct {
	// Dir is any directory of the checkout.
	Dir    string
	Change task.Change
	// Settings and Endpoints are those of profile.Resolve, with the keys added.
	Settings  review.Settings
	Endpoints []model.Endpoint
	// Timeout limits the review, and TaskTimeout each task. Zero is no limit.
	Timeout, TaskTimeout time.Duration
	Knowledge            knowledge.Servers
	// Cache keeps evidence, replies and each branch's memory between reviews. It may be nil.
	Cache *store.Store
	// Progress, if set, is called a few times a second, from Review's goroutine.
	Progress func(Progress)
}

// Result is a review that has ended.
type Result struct {
	*review.State
	Diff Diff
	// Top is the top of the checkout, and Series names its memory in the cache, if it has one.
	Top, Series string
}

// Review runs a review to its end. A change that could not be reviewed is told
// in the state; the only error is that ctx ended, and then all tasks have stopped.
func Review(ctx context.Context, options Options) (*Result, error) {
	// The person at the terminal is the gate.
	options.Settings.Gates = review.Gates{}
	limited, cancel := limit(ctx, options.Timeout, "the review", "timeout")
	defer cancel()
	r := &run{
		Options:  options,
		state:    &review.State{Settings: options.Settings, Records: map[string]review.Record{}, Running: map[string]bool{}},
		gateway:  gateway.New(options.Cache),
		account:  gateway.NewAccount(gateway.FixedBank(options.Settings.Budget)),
		sessions: map[string]*gateway.Session{},
		finished: make(chan finished),
		started:  time.Now(),
	}
	defer r.prepared.close()
	for ctx.Err() == nil {
		step := review.Next(r.state)
		if step.End != nil {
			r.remember()
			return r.result(), nil
		}
		for _, due := range step.Due {
			r.start(limited, due)
		}
		r.record(r.await(step.Files))
	}
	for len(r.sessions) > 0 {
		delete(r.sessions, (<-r.finished).task.Name)
	}
	return nil, context.Cause(ctx)
}

func (r *run) result() *Result {
	result := &Result{State: r.state, Series: r.memoryKey()}
	r.state.Memory, r.state.Running = nil, nil
	if plan := r.state.Plan(); plan != nil {
		result.Diff, result.Top = r.prepared.loadDiff(plan), r.prepared.change.Top()
	}
	return result
}

// run is one review. Only Review's goroutine touches state and sessions.
type run struct {
	Options
	state   *review.State
	gateway *gateway.Gateway
	account *gateway.Account
	// sessions has an entry for each task that is running.
	sessions map[string]*gateway.Session
	finished chan finished
	started  time.Time
	// prepared is filled by the prepare task, which ends before any other starts.
	prepared prepared
}

// limit ends a context with the failure that the cluster records at that limit.
func limit(ctx context.Context, timeout time.Duration, what, field string) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout,
		review.Fail(review.DeadlineExceeded, "%s took longer than %s; raise spec.%s in the profile", what, timeout, field))
}
