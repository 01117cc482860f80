// Package slicing divides a change into the slices that one model call each reads.
package slicing

import (
	"cmp"
	"slices"

	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// Limits are the most tokens in a slice, and the most slices that are read at once.
type Limits struct{ Tokens, Parallelism int }

// Plan covers the documents with few, even slices within the limits, which keep
// related files together. Only a single line that is larger can exceed the size.
// The checks' findings raise a file's risk.
//
// Plan splits oversized hunks in place, and gives a document without hunks an
// empty one, so count hunks only afterwards.
func Plan(documents []*review.Document, links related.Links, findings []review.Finding, limits Limits) []review.Slice {
	documents = slices.Clone(documents)
	slices.SortFunc(documents, func(a, b *review.Document) int { return cmp.Compare(a.Path, b.Path) })
	risks := newRisks(links, findings)
	var parts []review.Part
	for _, document := range documents {
		splitHunks(document, limits.Tokens-headerTokens(document))
		risk := risks.of(document)
		for _, part := range divide(document, limits.Tokens) {
			part.Risk = risk
			parts = append(parts, part)
		}
	}
	return review.NewSlices(pack(parts, links, limits))
}

// divide cuts a document at hunks into parts of about equal size.
func divide(document *review.Document, maxTokens int) []review.Part {
	header, left := headerTokens(document), 0
	for _, hunk := range document.Hunks {
		left += hunkTokens(hunk)
	}
	var parts []review.Part
	for next := 0; next < len(document.Hunks); {
		share := evenShare(left, maxTokens-header)
		part := review.Part{Path: document.Path, From: next, Tokens: header}
		for ; next < len(document.Hunks) && part.Tokens-header < share; next++ {
			tokens := hunkTokens(document.Hunks[next])
			if next > part.From && part.Tokens+tokens > maxTokens {
				break
			}
			part.Tokens, left = part.Tokens+tokens, left-tokens
		}
		part.To = next
		parts = append(parts, part)
	}
	return parts
}

// evenShare is the size of each of the fewest equal pieces that stay within limit.
func evenShare(total, limit int) int { return divideUp(total, divideUp(total, limit)) }

func divideUp(a, b int) int {
	b = max(b, 1)
	return (a + b - 1) / b
}

// What a prompt spends to introduce a file and a hunk, beside their names.
const (
	fileLabelBytes = 32
	hunkLabelBytes = 4
)

func headerTokens(document *review.Document) int {
	return review.EstimateTokens(len(document.Path) + len(document.OldPath) + fileLabelBytes)
}

func hunkTokens(hunk review.Hunk) int {
	return review.EstimateTokens(hunkLabelBytes + len(hunk.Heading) + linesBytes(hunk.Lines) + excerptsBytes(hunk.Related))
}

func linesBytes(lines []review.Line) int {
	total := 0
	for _, line := range lines {
		total += related.LineBytes(line.Text)
	}
	return total
}

func excerptsBytes(excerpts []review.Excerpt) int {
	total := 0
	for _, excerpt := range excerpts {
		total += related.ExcerptBytes(excerpt)
	}
	return total
}
