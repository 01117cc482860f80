package evidence

import (
	"fmt"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// patch is a digest of what the change does to the file, wherever in it and under whatever name.
func (f *file) patch() string {
	parts := []string{fmt.Sprint(f.Base.Mode, f.Head.Mode)}
	if f.head.form != plainText {
		return review.Digest(append(parts, f.Base.ID, f.Head.ID)...)[:32]
	}
	before, after := strings.Split(f.base.text, "\n"), strings.Split(f.head.text, "\n")
	for _, edit := range f.edits {
		parts = append(parts, strings.Join(before[edit.OldStart:edit.OldEnd], "\n"), strings.Join(after[edit.NewStart:edit.NewEnd], "\n"))
	}
	return review.Digest(parts...)[:32]
}

// readingKey is a digest of all that a reviewer is shown for a file. It leaves out line
// numbers and commit messages, so that a rebase or a push elsewhere leaves it as it is.
func readingKey(patch string, d *review.Document, evidence *task.Evidence) string {
	parts := append([]string{patch, d.Path, d.OldPath, evidence.Language}, evidence.Rejected...)
	for _, name := range d.Guidance {
		parts = append(parts, evidence.Guidance[name])
	}
	for _, name := range d.Checklists {
		parts = append(parts, name, evidence.Checklists[name].Text)
	}
	for _, hunk := range d.Hunks {
		parts = append(parts, hunk.Heading)
		for _, line := range hunk.Lines {
			parts = append(parts, line.Text)
		}
		for _, excerpt := range hunk.Related {
			parts = append(parts, excerpt.Path, excerpt.Text)
		}
	}
	return review.Digest(parts...)[:32]
}
