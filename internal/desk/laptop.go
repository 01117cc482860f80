package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

// HowToNameModel is the advice of a local report that had no model.
const HowToNameModel = "Name one with `--model openai/NAME` or `--model anthropic/NAME`."

// Laptop is the reviews of this machine: the kept ones, and those that this process is running.
type Laptop struct {
	shelf   shelf
	cache   *store.Store
	options func(Request) (local.Options, error)

	mu      sync.Mutex
	live    map[string]*live
	running sync.WaitGroup
}

// live is a review that has not finished.
type live struct {
	run     Run
	options local.Options
	stop    context.CancelFunc
}

// NewLaptop keeps reviews in dir. options turns a request into what the engine needs.
func NewLaptop(dir string, cache *store.Store, options func(Request) (local.Options, error)) *Laptop {
	return &Laptop{shelf: shelf(dir), cache: cache, options: options, live: map[string]*live{}}
}

// Close stops the reviews that are running.
func (l *Laptop) Close() {
	l.mu.Lock()
	for _, r := range l.live {
		r.stop()
	}
	l.mu.Unlock()
	l.running.Wait()
}

func newRun(request Request) Run {
	return Run{
		Name: newName(), Repository: request.Dir, Subject: request.Spec.Base + ".." + cmp.Or(request.Spec.Head, "working tree"),
		Phase: v1alpha1.PhaseReviewing, Reason: string(v1alpha1.PhaseReviewing), Created: time.Now(), Request: request,
	}
}

// Keep puts a finished review on the shelf.
func (l *Laptop) Keep(request Request, result *local.Result) error {
	return l.keep(newRun(request), result)
}

func (l *Laptop) keep(run Run, result *local.Result) error {
	run.Repository = cmp.Or(result.Top, run.Repository)
	return l.save(&header{Version: shelfVersion, Run: run, Request: run.Request, Series: result.Series}, &body{result.State, result.Diff})
}

// save works out how the review stands. On a laptop, one that needs a human waits for them for good.
func (l *Laptop) save(h *header, b *body) error {
	b.State.Settings.Gates.Verdict = review.ActionWait
	step, run := review.Next(b.State), &h.Run
	run.Verdict, run.Gate, run.Finished, run.Tokens = step.Verdict, string(step.Gate), step.End != nil, b.State.Usage().Tokens()
	run.Open = len(slices.DeleteFunc(step.Findings, func(f review.Judged) bool { return f.State != review.StateOpen }))
	run.Phase, run.Reason, run.Message = v1alpha1.PhaseAwaitingApproval, string(step.Verdict), step.Why
	if end := step.End; end != nil {
		run.Phase, run.Reason, run.Message = map[bool]v1alpha1.Phase{true: v1alpha1.PhaseSucceeded, false: v1alpha1.PhaseFailed}[end.Passed], string(end.Reason), end.Message
	}
	return l.shelf.write(h, b)
}

// List implements Desk.
func (l *Laptop) List(_ context.Context, sameSeries *Run) ([]Run, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	runs, series := []Run{}, ""
	if sameSeries != nil {
		h, _ := l.shelf.read(sameSeries.Name, nil) // a running one has no series yet
		if h == nil || h.Series == "" {
			return []Run{*sameSeries}, nil
		}
		series = h.Series
	} else {
		for _, r := range l.live {
			runs = append(runs, r.run)
		}
	}
	for _, name := range l.shelf.names() {
		if h, err := l.shelf.read(name, nil); err == nil && (series == "" || h.Series == series) {
			runs = append(runs, h.Run)
		}
	}
	return newestFirst(runs), nil
}

// Status implements Desk.
func (l *Laptop) Status(_ context.Context, name string) (*Run, error) { return l.read(name, nil) }

func (l *Laptop) read(name string, into *body) (*Run, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.live[name]; r != nil {
		return new(r.run), nil
	}
	h, err := l.shelf.read(name, into)
	if err != nil {
		return nil, err
	}
	return &h.Run, nil
}

// Get implements Desk.
func (l *Laptop) Get(_ context.Context, name string, _ bool) (*Review, error) {
	b := &body{State: &review.State{}}
	run, err := l.read(name, b)
	if err != nil {
		return nil, err
	}
	r := &Review{Run: *run, Tasks: []v1alpha1.TaskStatus{}, Report: report.New(b.State, HowToNameModel)}
	r.Report.Diff = b.Diff
	for _, t := range b.State.Tasks() {
		if record, recorded := b.State.Records[t.Name]; recorded {
			r.Tasks = append(r.Tasks, ledger.TaskStatus(&t, &record))
		}
	}
	return r, nil
}

// Start implements Desk.
func (l *Laptop) Start(ctx context.Context, request Request) (string, error) {
	options, err := l.options(request)
	if err != nil {
		return "", err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	options.Cache = l.cache
	r := &live{run: newRun(request), options: options}
	l.live[r.run.Name] = r
	l.launch(ctx, r)
	return r.run.Name, nil
}

// launch needs the lock. The review outlives the request that asked for it.
func (l *Laptop) launch(ctx context.Context, r *live) {
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	options := r.options
	options.Progress = func(p local.Progress) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if ctx.Err() == nil {
			r.run.Tokens, r.run.Message = p.Usage.Tokens(), fmt.Sprintf("Reviewed %d of %s", p.FilesDone, review.Count(p.Files, "file"))
		}
	}
	l.running.Go(func() {
		result, _ := local.Review(ctx, options) // its only error is that ctx ended
		l.mu.Lock()
		defer l.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		if err := l.keep(r.run, result); err != nil {
			r.run.Phase, r.run.Finished, r.run.Message = v1alpha1.PhaseFailed, true, "The review cannot be kept: "+err.Error()
			return
		}
		delete(l.live, r.run.Name)
	})
}

func (l *Laptop) steer(name string, change func(*live)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.live[name]
	if r == nil || r.run.Finished {
		return fmt.Errorf("the review %s is not running in this process", name)
	}
	change(r)
	return nil
}

// Suspend implements Desk. Resuming starts over, and the cache answers for all that was done.
func (l *Laptop) Suspend(ctx context.Context, name string, suspended bool) error {
	return l.steer(name, func(r *live) {
		if suspended {
			r.stop()
		} else if r.run.Suspended {
			l.launch(ctx, r)
		}
		r.run.Suspended = suspended
	})
}

// Cancel implements Desk.
func (l *Laptop) Cancel(_ context.Context, name string) error {
	return l.steer(name, func(r *live) {
		r.stop()
		r.run.Phase, r.run.Reason, r.run.Message = v1alpha1.PhaseCancelled, string(v1alpha1.PhaseCancelled), "The review was cancelled"
		r.run.Finished, r.run.Suspended = true, false
	})
}

// amend changes a kept review, and the memory that its next one starts from.
func (l *Laptop) amend(name string, change func(*header, *review.State, string) (func(*review.Memory), error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := &body{}
	h, err := l.shelf.read(name, b)
	if err != nil {
		return err
	}
	remember, err := change(h, b.State, cmp.Or(os.Getenv("USER"), "you"))
	if err != nil {
		return err
	}
	return errors.Join(local.Amend(l.cache, h.Series, remember), l.save(h, b))
}

// Decide implements Desk.
func (l *Laptop) Decide(_ context.Context, name, gate string, decision review.Decision, reason string) error {
	return l.amend(name, func(h *header, state *review.State, user string) (func(*review.Memory), error) {
		if gate == "" || gate != h.Run.Gate {
			return nil, fmt.Errorf("the review %s waits for no such decision", name)
		}
		state.Decisions = map[review.Gate]review.Decision{review.GateVerdict: decision}
		if reason != "" {
			state.Notes = append(state.Notes, review.Note{By: user, Text: secrets.Mask(reason)})
		}
		return func(m *review.Memory) {
			if decision == review.Approved {
				m.Approval = review.Remember(state, user).Approval
			}
		}, nil
	})
}

// Triage implements Desk.
func (l *Laptop) Triage(_ context.Context, name, id string, judgement review.FindingState, reason string) error {
	return l.amend(name, func(_ *header, state *review.State, user string) (func(*review.Memory), error) {
		triage := review.Triage{State: judgement, By: user, Reason: reason}
		if state.Triage == nil {
			state.Triage = map[string]review.Triage{}
		}
		state.Triage[id] = triage
		return func(m *review.Memory) {
			if f := m.Find(id); f != nil {
				f.Judge(triage)
			}
		}, nil
	})
}
