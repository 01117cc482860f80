package desk

import (
	"context"
	"fmt"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/review"
)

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
