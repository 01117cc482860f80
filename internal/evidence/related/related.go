// Package related gives each hunk the little context that a reviewer needs: its
// enclosing declaration, the signatures that it calls, and its callers.
//
// Names are matched without type checking, so a match needs evidence, such as an
// import or a receiver's type. No context is better than wrong context.
package related

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// Models get worse with bulk, so context may add only a share of the diff's size.
const (
	budgetPercent = 25
	minBudget     = 1 << 10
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

// Attach adds context to the documents' hunks, the most useful first, until its
// budget is spent. Outlines are those of each document's head. A Tree that fails
// costs only the context from outside the change, and the source says so.
func Attach(ctx context.Context, documents []*review.Document, outlines []code.Outline, tree Tree) (Links, review.Source) {
	changes := make([]*change, len(documents))
	known := newIndex()
	diffBytes := 0
	for i, document := range documents {
		changes[i] = newChange(document, outlines[i])
		known.add(changes[i].file)
		diffBytes += changes[i].diffBytes
	}
	budget := max(minBudget, diffBytes*budgetPercent/100)

	gaps := approximations(changes)
	gaps = append(gaps, explore(ctx, tree, changes, known, budget)...)
	offers, links := known.relate()
	for _, c := range changes {
		offers = append(offers, c.widenings()...)
		budget -= c.headingBytes()
	}
	gaps = append(gaps, spend(ctx, tree, offers, budget)...)
	finish(changes)

	source := review.Source{Name: "context", State: review.Available}
	if len(gaps) > 0 {
		source.State, source.Reason = review.Partial, review.Clip(strings.Join(gaps, "; "), review.MaxMessage)
	}
	return links, source
}

// approximations names the changed source files that no grammar read, as a gap.
func approximations(changes []*change) []string {
	kinds := map[string]bool{}
	for _, c := range changes {
		if c.outline.Approximate {
			kinds[c.extension()] = true
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	return []string{"declarations were found by indentation in " + strings.Join(slices.Sorted(maps.Keys(kinds)), ", ") + " files"}
}

// LineBytes estimates what a line of a hunk takes in a prompt, with its number.
func LineBytes(text string) int {
	const numberAndMarker = 7
	return len(text) + numberAndMarker
}

// ExcerptBytes estimates what an excerpt takes in a prompt, with its label.
func ExcerptBytes(excerpt review.Excerpt) int {
	const label = 16
	return len(excerpt.Path) + len(excerpt.Text) + label
}
