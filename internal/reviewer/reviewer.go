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
	// Outline parses a file. It is passed in because it needs cgo, and the manager imports this package.
	Outline func(path, text string) []review.Declaration
	// Knowledge is asked only if the settings say so.
	Knowledge model.Knowledge
}

// An assignment is a task with all that it works with.
type assignment struct {
	Inputs
	spec *task.Spec
}

// Run does a task of Assay's own that asks a model. What a model could not do is
// part of the output. An error means that the task should be tried again.
func Run(ctx context.Context, spec task.Spec, in Inputs) (review.Output, error) {
	j := &assignment{in, &spec}
	var work func(context.Context) (review.Result, error)
	switch spec.Kind {
	case review.KindGroup:
		return regroup(ctx, &spec, in.Model)
	case review.KindReview:
		work = j.review
	case review.KindSpec:
		work = j.conform
	case review.KindFollowUp:
		work = j.followUp
	default:
		return review.Output{}, fmt.Errorf("the reviewer cannot do a %q task", spec.Kind)
	}
	result, err := work(ctx)
	if err == nil {
		err = j.verify(ctx, result.Findings)
	}
	if err != nil {
		return review.Output{}, err
	}
	return review.Output{Result: &result}, nil
}

func (j *assignment) verify(ctx context.Context, findings []review.Finding) error {
	tools := &toolbox{documents: j.Evidence.Documents, snapshot: j.Snapshot, outline: j.Outline}
	return verifier{settings: &j.spec.Settings, in: j.Inputs, tools: tools}.verifyAll(ctx, findings)
}
