// Package reviewer has a model review a slice, and believes only as much of the
// answer as code can confirm.
package reviewer

import (
	"context"
	"errors"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Inputs is what a task works with.
type Inputs struct {
	Model    model.Client
	Evidence task.Evidence
	Snapshot func() (task.Snapshot, error)
}

// Run does a review task or a group task.
func Run(ctx context.Context, spec task.Spec, in Inputs) (review.Output, error) {
	return review.Output{}, errors.ErrUnsupported
}
