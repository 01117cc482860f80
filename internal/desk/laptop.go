package desk

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"assay.dev/assay/api/v1alpha1"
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
func (l *Laptop) Get(_ context.Context, name string, diff bool) (*Review, error) {
	b := &body{State: &review.State{}}
	run, err := l.read(name, b)
	if err != nil {
		return nil, err
	}
	r := &Review{Run: *run, Tasks: []v1alpha1.TaskStatus{}, Report: report.New(b.State, HowToNameModel)}
	if diff {
		r.Report.Diff = b.Diff.Documents()
	}
	for _, t := range b.State.Tasks() {
		if record, recorded := b.State.Records[t.Name]; recorded {
			r.Tasks = append(r.Tasks, ledger.TaskStatus(&t, &record))
		}
	}
	return r, nil
}
