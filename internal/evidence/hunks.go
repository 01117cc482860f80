package evidence

import (
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

// contextLines is how many unchanged lines stand on each side of an edit.
const contextLines = 3

// cutHunks shows edits in masked lines. The edits come from the unmasked text,
// so one secret that replaces another is still a change.
func cutHunks(base, head []string, edits []git.Edit) []review.Hunk {
	var hunks []review.Hunk
	for len(edits) > 0 {
		near := 1
		for near < len(edits) && edits[near].NewStart-edits[near-1].NewEnd <= 2*contextLines {
			near++
		}
		hunks = append(hunks, cutHunk(base, head, edits[:near]))
		edits = edits[near:]
	}
	return hunks
}

func cutHunk(base, head []string, edits []git.Edit) review.Hunk {
	var lines []review.Line
	before := min(contextLines, edits[0].NewStart)
	old, next := edits[0].OldStart-before, edits[0].NewStart-before
	keepUntil := func(end int) {
		for ; next < end; old, next = old+1, next+1 {
			lines = append(lines, review.Line{Old: old + 1, New: next + 1, Text: head[next]})
		}
	}
	for _, edit := range edits {
		keepUntil(edit.NewStart)
		for ; old < edit.OldEnd; old++ {
			lines = append(lines, review.Line{Old: old + 1, Text: base[old]})
		}
		for ; next < edit.NewEnd; next++ {
			lines = append(lines, review.Line{New: next + 1, Text: head[next]})
		}
	}
	keepUntil(min(next+contextLines, len(head)))
	return review.Hunk{Lines: lines}
}

// clipContext shortens long unchanged lines, such as inlined data beside an edit.
func clipContext(document *review.Document) {
	const maxContextLine = 400
	for _, hunk := range document.Hunks {
		for i, line := range hunk.Lines {
			if !line.Added() && !line.Removed() {
				hunk.Lines[i].Text = review.Clip(line.Text, maxContextLine)
			}
		}
	}
}
