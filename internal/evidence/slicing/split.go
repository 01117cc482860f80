package slicing

import (
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// splitHunks replaces each hunk of more than room tokens with smaller ones.
func splitHunks(document *review.Document, room int) {
	oversized := func(hunk review.Hunk) bool { return len(hunk.Lines) > 0 && hunkTokens(hunk) > room }
	if len(document.Hunks) == 0 {
		// A slice cannot hold a file without holding a hunk of it.
		document.Hunks = []review.Hunk{{}}
	}
	if !slices.ContainsFunc(document.Hunks, oversized) {
		return
	}
	s := splitter{room: room, head: newSide(document.Head), base: newSide(document.Base)}
	var hunks []review.Hunk
	for _, hunk := range document.Hunks {
		if oversized(hunk) {
			hunks = append(hunks, s.split(hunk)...)
		} else {
			hunks = append(hunks, hunk)
		}
	}
	document.Hunks = hunks
}

type splitter struct {
	room       int
	head, base side
}

// side is a version of a file, with the index of the declaration around each line.
type side struct {
	review.Version
	innermost []int
}

func newSide(version review.Version) side {
	return side{version, code.Innermost(version.Declarations, len(version.Lines))}
}

// enclosing returns the zero value for a line outside all declarations.
func (s side) enclosing(line int) review.Declaration {
	if line >= len(s.innermost) || s.innermost[line] < 0 {
		return review.Declaration{}
	}
	return s.Declarations[s.innermost[line]]
}

func (s splitter) locate(line review.Line) (side, int) {
	if line.Removed() {
		return s.base, line.Old
	}
	return s.head, line.New
}

func (s splitter) split(hunk review.Hunk) []review.Hunk {
	// Lines come before context, which may keep a quarter of the room.
	limit := s.room - min(s.room/4, review.EstimateTokens(excerptsBytes(hunk.Related)+related.MaxHeading))
	var pieces []review.Hunk
	left := linesBytes(hunk.Lines)
	for lines := hunk.Lines; len(lines) > 0; {
		n := s.cut(lines, limit, evenShare(review.EstimateTokens(left), limit))
		piece := review.Hunk{Lines: lines[:n:n]}
		heading := s.heading(lines[0])
		if len(lines) == len(hunk.Lines) {
			heading = hunk.Heading
		}
		if hunkTokens(review.Hunk{Heading: heading, Lines: piece.Lines}) <= s.room {
			piece.Heading = heading
		}
		// A piece that is only context has nothing to review.
		if slices.ContainsFunc(piece.Lines, func(l review.Line) bool { return l.Added() || l.Removed() }) {
			pieces = append(pieces, piece)
		}
		lines, left = lines[n:], left-linesBytes(piece.Lines)
	}
	if len(pieces) == 0 {
		return []review.Hunk{{}}
	}
	// Each excerpt costs a search of the lines.
	const maxExcerpts = 64
	for _, excerpt := range hunk.Related[:min(len(hunk.Related), maxExcerpts)] {
		piece := &pieces[max(0, slices.IndexFunc(pieces, concerns(excerpt)))]
		if hunkTokens(*piece)+review.EstimateTokens(related.ExcerptBytes(excerpt)) <= s.room {
			piece.Related = append(piece.Related, excerpt)
		}
	}
	return pieces
}

// concerns returns a test of whether a hunk names what an excerpt declares.
func concerns(excerpt review.Excerpt) func(review.Hunk) bool {
	first, _, _ := strings.Cut(excerpt.Text, "\n")
	name := code.Declares(first)
	return func(hunk review.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line review.Line) bool { return strings.Contains(line.Text, name) })
	}
}

// cut says how many lines go into the next piece: at least one, at most limit
// tokens, and up to the best seam that is nearest to an even share.
func (s splitter) cut(lines []review.Line, limit, share int) int {
	bytes, best, bestSeam, bestTokens := hunkLabelBytes, 1, anywhere, 0
	for n, line := range lines {
		tokens := review.EstimateTokens(bytes)
		if n > 0 {
			seam := s.seam(lines[n-1], line)
			if bestTokens < share/2 || seam > bestSeam || seam == bestSeam && bestTokens < share {
				best, bestSeam, bestTokens = n, seam, tokens
			}
		}
		if bytes += related.LineBytes(line.Text); review.EstimateTokens(bytes) > limit {
			return best
		}
	}
	return len(lines)
}

// How good a place between two lines is for a cut.
const (
	anywhere = iota
	afterBlankLine
	betweenDeclarations
)

func (s splitter) seam(before, after review.Line) int {
	version, n := s.locate(before)
	switch {
	case before.Removed() && after.Added():
		// Removed lines belong with what replaces them.
		return anywhere
	case version.enclosing(n).End == n:
		return betweenDeclarations
	case strings.TrimSpace(before.Text) == "":
		return afterBlankLine
	}
	return anywhere
}

func (s splitter) heading(first review.Line) string {
	version, n := s.locate(first)
	d := version.enclosing(n)
	if d.End == 0 || d.Start == n {
		return ""
	}
	return review.Clip(strings.TrimSpace(version.Lines[related.NameLine(version.Version, d)-1]), related.MaxHeading)
}
