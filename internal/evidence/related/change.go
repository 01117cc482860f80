package related

import (
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// impact says what a change does to a declaration.
type impact int

const (
	untouched impact = iota
	introduced
	bodyChanged
	// signatureChanged is also the impact on a declaration that is gone.
	signatureChanged
)

// touch is an impact, and the first hunk that has it.
type touch struct {
	impact impact
	hunk   int
}

// change is a changed file. Its tables go by the head's line numbers.
type change struct {
	*file
	document  *review.Document
	diffBytes int
	// innermost is the index of the declaration around each line, or -1.
	innermost []int
	// addedBy is, for an added line, the index of its hunk plus one.
	addedBy []int
	// inDiff marks the lines of the hunks, and widened those that will join them.
	inDiff, widened []bool
	// touches goes by the index of a declaration.
	touches []touch
	// gone holds the base's declarations that the head lacks.
	gone []*symbol
}

func newChange(document *review.Document, outline code.Outline) *change {
	lines := document.Head.Lines
	c := &change{
		file: newFile(document.Path), document: document,
		innermost: code.Innermost(outline.Spans(), len(lines)),
		addedBy:   make([]int, len(lines)+1),
		inDiff:    make([]bool, len(lines)+2),
		widened:   make([]bool, len(lines)+2),
		touches:   make([]touch, len(outline.Declarations)),
	}
	c.change, c.outline, c.lines = c, outline, lines
	if c.family != "" {
		c.text = strings.Join(lines, "\n")
	}
	removedBy := map[int]int{}
	for i, hunk := range document.Hunks {
		for _, line := range hunk.Lines {
			c.diffBytes += len(line.Text) + len("+\n")
			c.inDiff[line.New] = true
			if line.Removed() {
				removedBy[line.Old] = i
			} else if line.Added() {
				c.addedBy[line.New] = i + 1
			}
		}
	}
	c.findTouches()
	c.findGone(removedBy)
	return c
}

// adds is false for a file outside the change, whose change is nil.
func (c *change) adds(line int) bool { return c != nil && line < len(c.addedBy) && c.addedBy[line] > 0 }

// shows is false for a file outside the change, too.
func (c *change) shows(line int) bool {
	return c != nil && line < len(c.inDiff) && (c.inDiff[line] || c.widened[line])
}

func (c *change) findTouches() {
	existed := map[string]bool{}
	for _, d := range c.document.Base.Declarations {
		existed[d.Name] = true
	}
	for i, hunk := range c.document.Hunks {
		previous := 0
		for _, line := range hunk.Lines {
			if !line.Removed() {
				previous = line.New
			}
			if (line.Added() || line.Removed()) && isCode(line.Text) {
				c.touch(previous, line.Removed(), i, existed)
			}
		}
	}
}

// touch notes that a line was added, or that one was removed just after it.
func (c *change) touch(line int, removal bool, hunk int, existed map[string]bool) {
	index := c.innermost[line]
	if index < 0 {
		return
	}
	d := &c.outline.Declarations[index]
	last := line
	if removal {
		last++
	}
	t := touch{bodyChanged, hunk}
	switch {
	case last > d.End:
		return
	case c.adds(d.SignatureStart) && !existed[d.Name]:
		t.impact = introduced
	case d.SignatureStart <= line && last <= d.SignatureEnd:
		t.impact = signatureChanged
	}
	if t.impact > c.touches[index].impact {
		c.touches[index] = t
	}
}

func (c *change) findGone(removedBy map[int]int) {
	remains := map[string]bool{}
	for _, d := range c.outline.Declarations {
		remains[d.Name] = true
	}
	for _, span := range c.document.Base.Declarations {
		if hunk, removed := removedBy[NameLine(c.document.Base, span)]; removed && !remains[span.Name] {
			remains[span.Name] = true
			d := code.Declaration{Declaration: span, Kind: code.Function}
			d.Owner, d.Short = code.SplitName(span.Name)
			c.gone = append(c.gone, &symbol{Declaration: &d, file: c.file, touch: touch{signatureChanged, hunk}, gone: true})
		}
	}
}

// NameLine is the line that names a declaration, which annotations may precede.
func NameLine(version review.Version, span review.Declaration) int {
	const maxAnnotations = 10
	_, short := code.SplitName(span.Name)
	lines := version.Lines[min(span.Start-1, len(version.Lines)):min(span.End, span.Start+maxAnnotations, len(version.Lines))]
	return span.Start + max(0, slices.IndexFunc(lines, func(line string) bool {
		return len(line) <= maxLineBytes && strings.Contains(line, short)
	}))
}
