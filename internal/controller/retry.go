package controller

import (
	"context"
	"slices"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// maxToken bounds the value of an annotation that the status repeats.
const maxToken = 256

func retryToken(run *v1alpha1.ReviewRun) string {
	return review.Clip(run.Annotations[v1alpha1.AnnotationRetry], maxToken)
}

// wantsRetry is true only for a run that could not review. A verdict, a rejection and a cancel are final.
func wantsRetry(run *v1alpha1.ReviewRun) bool {
	status := &run.Status
	refused := slices.ContainsFunc(status.Decisions, func(d v1alpha1.GateDecision) bool { return d.Decision == string(review.Rejected) })
	return run.Finished() && status.Verdict == "" && !run.Spec.Cancel && !refused && retryToken(run) != "" && retryToken(run) != status.Retried
}

// retry starts the run over, once its Jobs are gone. What it has debited stays debited.
func (p *pass) retry(ctx context.Context) error {
	for _, job := range p.jobs {
		if err := p.deleteJob(ctx, job); err != nil {
			return err
		}
	}
	if len(p.jobs) > 0 {
		return nil
	}
	if err := p.confirmFresh(ctx); err != nil {
		return err
	}
	if err := p.Ledger.Erase(ctx, p.run); err != nil {
		return err
	}
	p.run.Status = v1alpha1.ReviewRunStatus{Budget: p.run.Status.Budget, Retried: retryToken(p.run)}
	p.progress(v1alpha1.PhasePending, reasonRetrying, "Starting over")
	return nil
}
