// Package reviewer has a model review a slice, and believes only as much of the
// answer as code can confirm. docs/review.md describes the steps.
package reviewer

import (
	"context"
	"fmt"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Inputs is what a task works with.
type Inputs struct {
	// Model and Snapshot are called from several goroutines.
	Model model.Client
	// Evidence is already narrowed to the task's slice.
	Evidence task.Evidence
	// Snapshot is costly, so the caller memoises it. It is called only when a
	// model needs a file outside the slice.
	Snapshot func() (task.Snapshot, error)
}

// Run does a review task or a group task. What a model could not do is part of
// the output. An error means that the task should be tried again.
func Run(ctx context.Context, spec task.Spec, in Inputs) (review.Output, error) {
	if spec.Kind == review.KindGroup {
		return regroup(ctx, &spec, in.Model)
	}
	if spec.Kind != review.KindReview {
		return review.Output{}, fmt.Errorf("the reviewer cannot do a %q task", spec.Kind)
	}
	tools := &toolbox{documents: in.Evidence.Documents, snapshot: in.Snapshot}
	result, err := reviewSlice(ctx, &spec, in, tools)
	if err != nil {
		return review.Output{}, err
	}
	v := verifier{settings: &spec.Settings, in: in, tools: tools}
	if err := v.verifyAll(ctx, result.Findings); err != nil {
		return review.Output{}, err
	}
	return review.Output{Result: &result}, nil
}
