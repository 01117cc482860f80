// Package related gives each hunk the little context that a reviewer needs: its
// enclosing declaration, the signatures that it calls, and its callers.
package related

import (
	"context"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// Tree is the head of the repository.
type Tree interface {
	// Paths lists the regular files that a model may see.
	Paths(ctx context.Context) ([]string, error)
	// Peek returns unmasked text by path, and leaves out files that are binary or
	// over maxBytes. Attach calls it once, with a few hundred paths at most, so one
	// fetch serves. The text only decides what to Read: none of it is kept.
	Peek(ctx context.Context, paths []string, maxBytes int) (map[string]string, error)
	// Read returns the masked text of a file that Peek returned.
	Read(ctx context.Context, path string) (string, error)
}

// Links lists, for the path of a changed file, the changed files that it calls.
type Links map[string][]string

// Attach adds context to the documents' hunks. Outlines are those of each document's head.
func Attach(ctx context.Context, documents []*review.Document, outlines []code.Outline, tree Tree) (Links, review.Source) {
	return Links{}, review.Source{Name: "context", State: review.Missing}
}
