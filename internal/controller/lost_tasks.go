package controller

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// failLostTasks records a failure for each task that will not return an output.
// That failure is a record like any other, so a result that came first stands.
func (p *pass) failLostTasks(ctx context.Context) error {
	if limit := p.book.Admission().Profile.Timeout.Duration; p.expired(p.run.Status.Clocks.Work, limit) {
		failure := review.Fail(review.DeadlineExceeded, "the run passed its timeout of %s; raise the profile's spec.timeout", limit)
		// Failing one task can bring the next ones into view.
		for pending := p.state.Pending(); len(pending) > 0; pending = p.state.Pending() {
			if err := p.fail(ctx, failure, pending...); err != nil {
				return err
			}
		}
	}
	for _, t := range p.state.Pending() {
		if err := p.checkJob(ctx, t); err != nil {
			return err
		}
	}
	if p.evidenceLost() {
		return p.checkRestore(ctx)
	}
	return nil
}

// checkJob fails a task whose Job is over, or has been stuck for the grace period.
// A Job that Kubernetes has forgotten is deleted, and so made again.
func (p *pass) checkJob(ctx context.Context, t review.Task) error {
	job := p.jobs[t.Name]
	if job == nil || !job.DeletionTimestamp.IsZero() {
		return nil
	}
	evidence, err := p.inspect(ctx, job)
	if err != nil {
		return err
	}
	trouble := diagnose(evidence)
	switch {
	case trouble == nil && evidence.forgotten(p.now):
		return p.deleteJob(ctx, job)
	case trouble == nil:
		return nil
	case trouble.since.IsZero() || p.now.Sub(trouble.since) >= p.GracePeriod:
		return p.fail(ctx, trouble.Failure, t)
	}
	p.obstacles[t.Name] = trouble.Failure
	p.wakeIn(p.GracePeriod - p.now.Sub(trouble.since))
	return nil
}

// checkRestore fails the slices whose evidence was lost and cannot be made again.
func (p *pass) checkRestore(ctx context.Context) error {
	if job := p.jobs[task.Restore.Name]; job != nil && jobCondition(job, batchv1.JobComplete) != nil && p.state.Records[task.Restore.Name].Failure == nil {
		// It refilled a store that has been lost once more.
		return p.deleteJob(ctx, job)
	}
	if err := p.checkJob(ctx, task.Restore); err != nil {
		return err
	}
	if cause := p.state.Records[task.Restore.Name].Failure; cause != nil {
		failure := review.Fail(cause.Reason, "the evidence was lost and could not be prepared again: %s", cause.Message)
		return p.fail(ctx, failure, p.state.Pending()...)
	}
	return nil
}

// fail records a failure for each task, and stops its Job.
func (p *pass) fail(ctx context.Context, failure *review.Failure, tasks ...review.Task) error {
	defer p.refreshState()
	for _, t := range tasks {
		if err := p.book.Commit(ctx, t.Name, review.Output{Failure: failure}); err != nil {
			return err
		}
		if job := p.jobs[t.Name]; job != nil && !jobFinished(job) {
			if err := p.deleteJob(ctx, job); err != nil {
				return err
			}
		}
	}
	return nil
}
