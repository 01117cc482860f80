// Package evidence prepares a change for review.
package evidence

import (
	"context"
	"errors"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Credentials let Fetch read a repository.
type Credentials struct {
	Username, Password   string
	Identity, KnownHosts []byte
	BearerToken          string
}

// Change is a pinned change.
type Change struct{}

// OpenLocal pins spec.Change in the checkout that holds dir.
func OpenLocal(context.Context, string, task.Spec) (*Change, error) { return nil, errors.ErrUnsupported }

// Fetch fetches spec.Change into workDir and pins it.
func Fetch(context.Context, string, Credentials, task.Spec) (*Change, error) {
	return nil, errors.ErrUnsupported
}

// Key is a digest of all that shapes the plan and the evidence.
func (c *Change) Key() string { return "" }

// Prepare makes the plan and the evidence.
func (c *Change) Prepare(context.Context) (review.Plan, task.Evidence, error) {
	return review.Plan{}, task.Evidence{}, errors.ErrUnsupported
}

// Snapshot copies the head's text files.
func (c *Change) Snapshot(context.Context) (task.Snapshot, error) {
	return task.Snapshot{}, errors.ErrUnsupported
}

// Close releases the change.
func (c *Change) Close() error { return nil }
