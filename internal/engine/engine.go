// Package engine does any task that comes after prepare, for both drivers.
package engine

import (
	"context"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/consumers"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/program"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/reviewer"
	"assay.dev/assay/internal/task"
)

// Inputs is all that a driver gives a task. Each task takes what it needs.
type Inputs struct {
	// Evidence is already narrowed to the task's slice.
	Evidence  task.Evidence
	Snapshot  func() (task.Snapshot, error)
	Model     model.Client
	Knowledge model.Knowledge
	Consumers consumers.Places
	// Dir and Env are the scratch directory and the environment of a linter or an agent.
	Dir string
	Env []string
}

// Perform does a task. An error that is a *review.Failure is final; after any other, the task may be tried again.
func Perform(ctx context.Context, spec task.Spec, in Inputs) (review.Output, error) {
	switch spec.Kind {
	case review.KindLint, review.KindAgent:
		return program.Run(ctx, spec, program.Inputs{Evidence: in.Evidence, Snapshot: in.Snapshot, Model: in.Model, Dir: in.Dir, Env: in.Env})
	case review.KindConsumers:
		return consumers.Run(ctx, spec, in.Consumers)
	default:
		return reviewer.Run(ctx, spec, reviewer.Inputs{Evidence: in.Evidence, Snapshot: in.Snapshot, Outline: outline, Model: in.Model, Knowledge: in.Knowledge})
	}
}

func outline(path, text string) []review.Declaration { return code.Parse(path, text).Spans() }
