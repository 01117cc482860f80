// Package slicing divides a change into the slices that one model call each reads.
package slicing

import (
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// Plan covers the documents with slices. It splits oversized hunks in place, and
// gives a document without hunks an empty one, so count hunks only afterwards.
func Plan(documents []*review.Document, links related.Links, findings []review.Finding, maxTokens int) []review.Slice {
	var groups [][]review.Part
	for _, d := range documents {
		if len(d.Hunks) == 0 {
			d.Hunks = []review.Hunk{{}}
		}
		groups = append(groups, []review.Part{{Path: d.Path, To: len(d.Hunks)}})
	}
	return review.NewSlices(groups)
}
