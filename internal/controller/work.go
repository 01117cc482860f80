package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// work starts the tasks that are due, if the run may, and says how it is getting on.
func (p *pass) work(ctx context.Context, step *review.Step) error {
	status := &p.run.Status
	if status.Gate != "" {
		status.Gate, status.Clocks.Wait = "", v1alpha1.Stopwatch{}
	}
	phase := v1alpha1.PhaseReviewing
	if p.state.Plan() == nil {
		phase = v1alpha1.PhasePreparing
	}
	switch {
	case p.run.Spec.Suspend:
		p.stopClocks()
		if !p.busy() {
			p.queue.leave(client.ObjectKeyFromObject(p.run))
		}
		p.progress(phase, reasonSuspended, messageSuspended)
		return nil
	case !p.queue.enter(p.run):
		p.stopClocks()
		p.progress(phase, reasonQueued, messageQueued)
		return nil
	}
	due := step.Due
	if p.evidenceLost() {
		due = []review.Task{task.Restore}
	}
	if err := p.start(ctx, due); err != nil {
		return err
	}
	p.runWorkClock()
	reason, message := p.activity(phase)
	p.progress(phase, reason, message)
	return nil
}

// start creates a Job for each task that has none. A task whose Job is refused
// shows why at once, and fails after the grace period.
func (p *pass) start(ctx context.Context, due []review.Task) error {
	for i, t := range due {
		if p.jobs[t.Name] != nil {
			continue
		}
		err := refusal(p.createJob(ctx, t))
		failure, refused := errors.AsType[*review.Failure](err)
		switch {
		case refused && p.outOfGrace():
			return p.fail(ctx, failure, due[i:]...)
		case refused:
			p.obstacles[t.Name] = failure
			return nil
		case err != nil:
			return err
		}
	}
	p.run.Status.Clocks.Wait = v1alpha1.Stopwatch{}
	return nil
}

// evidenceLost reports whether a slice waits for evidence that the store lacks.
func (p *pass) evidenceLost() bool {
	return slices.ContainsFunc(p.state.Pending(), func(t review.Task) bool { return t.Kind.ReadsEvidence() }) &&
		!p.Store.Has(p.run.Namespace, task.EvidenceKey(p.state.Plan().Key))
}

// busy reports whether a task is under way.
func (p *pass) busy() bool {
	return slices.ContainsFunc(p.state.Pending(), func(t review.Task) bool { return p.jobs[t.Name] != nil })
}

// runWorkClock counts the time, unless a queueing system such as Kueue holds every Job.
func (p *pass) runWorkClock() {
	clocks := &p.run.Status.Clocks
	progressing := slices.ContainsFunc(p.state.Pending(), func(t review.Task) bool {
		return p.jobs[t.Name] != nil && !jobSuspended(p.jobs[t.Name])
	})
	if p.busy() && !progressing {
		clocks.Work = stopped(clocks.Work, p.now)
		return
	}
	clocks.Work = started(clocks.Work, p.now)
	p.expired(clocks.Work, p.book.Admission().Profile.Timeout.Duration)
}

func (p *pass) stopClocks() {
	clocks := &p.run.Status.Clocks
	clocks.Work, clocks.Wait = stopped(clocks.Work, p.now), stopped(clocks.Wait, p.now)
}

// activity says what a working run is doing, or what is in its way.
func (p *pass) activity(phase v1alpha1.Phase) (review.Reason, string) {
	for _, t := range append(p.state.Pending(), task.Restore) {
		if obstacle := p.obstacles[t.Name]; obstacle != nil {
			return obstacle.Reason, fmt.Sprintf("Task %s cannot start: %s", t.Name, obstacle.Message)
		}
	}
	if phase == v1alpha1.PhasePreparing {
		return review.Reason(phase), "Fetching the change and running the checks"
	}
	done := 0
	for _, slice := range p.state.Slices() {
		if _, recorded := p.state.Records[slice.Name]; recorded {
			done++
		}
	}
	return review.Reason(phase), fmt.Sprintf("Reviewed %d of %s", done, review.Count(len(p.state.Slices()), "slice"))
}
