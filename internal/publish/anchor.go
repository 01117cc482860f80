package publish

import (
	"cmp"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// contextLines is how many unchanged lines a forge shows on each side of an edit.
const contextLines = 3

// lines is a range without its end.
type lines struct{ from, to int }

// sides gives an edit's lines on the side that is asked for, and on the other.
func sides(edit review.Edit, side review.Side) (own, other lines) {
	own, other = span(edit.NewStart, edit.NewLines), span(edit.OldStart, edit.OldLines)
	if side == review.Base {
		return other, own
	}
	return own, other
}

func span(start, count int) lines {
	if count == 0 {
		start++
	}
	return lines{start, start + count}
}

// anchor places a note, if one hunk of the file's diff shows all its lines. GitHub
// rejects a whole review for one that is not, and Gitea hides the comment.
func anchor(at review.Anchor, file report.File) (forge.Note, bool) {
	note := forge.Note{
		Path: at.Path, OldPath: cmp.Or(file.OldPath, at.Path), OnBase: at.Side == review.Base,
		Start: at.StartLine, End: at.EndLine, Twin: at.EndLine,
	}
	var hunk lines
	shown := false
	for _, edit := range file.Edits {
		own, other := sides(edit, at.Side)
		if own.from-contextLines > hunk.to || hunk.to == 0 {
			hunk.from = own.from - contextLines
		}
		hunk.to = own.to + contextLines
		shown = shown || hunk.from <= note.Start && note.End < hunk.to
		switch {
		case note.End >= own.to:
			note.Twin = note.End - own.to + other.to
		case note.End >= own.from:
			note.Twin = 0
		}
	}
	return note, shown && note.Start > 0
}
