package related

import (
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// How many lines it may take to complete a declaration.
const (
	smallLines  = 12
	largerLines = 50
)

// MaxHeading is the longest heading of a hunk, in characters.
const MaxHeading = 160

// widenings offers the rest of each changed declaration that is short enough.
func (c *change) widenings() []offer {
	var offers []offer
	for i, t := range c.touches {
		if t.impact == untouched {
			continue
		}
		d := &c.outline.Declarations[i]
		missing := 0
		for n := d.SignatureStart; n <= min(d.End, len(c.lines)); n++ {
			missing += count(!c.inDiff[n])
		}
		o := offer{priority: largerDeclaration, turn: missing, to: c, start: d.SignatureStart, end: min(d.End, len(c.lines))}
		switch {
		// The rest of a class or a table is mostly about other things.
		case missing == 0, missing > largerLines, missing > smallLines && d.Kind != code.Function:
			continue
		case c.test:
			o.priority = forTests
		case missing <= smallLines:
			o.priority = smallDeclaration
		}
		offers = append(offers, o)
	}
	return offers
}

// widen marks a range to be shown if the budget covers it, and returns the cost.
func (c *change) widen(start, end, budget int) int {
	cost := 0
	for n := start; n <= end; n++ {
		if !c.shows(n) {
			cost += LineBytes(c.lines[n-1])
		}
	}
	if cost > budget {
		return 0
	}
	for n := start; n <= end; n++ {
		c.widened[n] = !c.inDiff[n]
	}
	return cost
}

// finish rewrites the hunks with what was bought for them.
func finish(changes []*change) {
	byPath := map[string]*change{}
	for _, c := range changes {
		byPath[c.path] = c
	}
	for _, c := range changes {
		if slices.Contains(c.widened, true) {
			c.document.Hunks = c.widenedHunks()
		}
		for i, heading := range c.headings() {
			hunk := &c.document.Hunks[i]
			hunk.Heading = heading
			// A hunk may have grown over an excerpt that was bought earlier.
			hunk.Related = slices.DeleteFunc(hunk.Related, func(e review.Excerpt) bool { return byPath[e.Path].shows(e.Line) })
		}
	}
}

// widenedHunks extends the hunks over the widened lines, and merges those that then touch.
func (c *change) widenedHunks() []review.Hunk {
	var hunks []review.Hunk
	// next is the first line of the head after the latest hunk, and shift leads to its old number.
	next, shift := 1, 0
	extend := func(hunk *review.Hunk) {
		for ; c.widened[next]; next++ {
			hunk.Lines = append(hunk.Lines, review.Line{Old: next + shift, New: next, Text: c.lines[next-1]})
		}
	}
	for _, hunk := range c.document.Hunks {
		start := max(next, firstHeadLine(hunk))
		for start > next && c.widened[start-1] {
			start--
		}
		if start > next || len(hunks) == 0 {
			hunks = append(hunks, review.Hunk{})
		}
		last := &hunks[len(hunks)-1]
		next = start
		extend(last)
		last.Lines, last.Related = append(last.Lines, hunk.Lines...), append(last.Related, hunk.Related...)
		for _, line := range hunk.Lines {
			next, shift = max(next, line.New+1), shift+count(line.Removed())-count(line.Added())
		}
		extend(last)
	}
	return hunks
}

// firstHeadLine is 0 for a hunk that only removes lines.
func firstHeadLine(hunk review.Hunk) int {
	for _, line := range hunk.Lines {
		if !line.Removed() {
			return line.New
		}
	}
	return 0
}

// firstChange is the line of the head at, or just after, the hunk's first change.
func firstChange(hunk review.Hunk) int {
	n := firstHeadLine(hunk)
	for _, line := range hunk.Lines {
		if line.Added() || line.Removed() {
			break
		}
		n++
	}
	return n
}

func (c *change) headingBytes() int {
	total := 0
	for _, heading := range c.headings() {
		total += len(heading)
	}
	return total
}

// headings says, for each hunk, what it is inside of and does not show.
func (c *change) headings() []string {
	headings := make([]string, len(c.document.Hunks))
	outer := nesting{lines: c.lines}
	for i, hunk := range c.document.Hunks {
		first, at := firstHeadLine(hunk), min(firstChange(hunk), len(c.lines))
		if first <= 1 {
			continue
		}
		if index := c.innermost[at]; index < 0 {
			headings[i] = outer.around(at, first)
		} else if d := c.outline.Declarations[index]; d.SignatureStart < first {
			headings[i] = oneLine(c.lines[d.SignatureStart-1:min(d.SignatureEnd, len(c.lines))], " ")
		}
	}
	return headings
}

func oneLine(lines []string, separator string) string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimSpace(strings.ToValidUTF8(line[:min(len(line), maxLineBytes)], ""))
	}
	return review.Clip(strings.TrimSuffix(strings.Join(trimmed, separator), " {"), MaxHeading)
}

// nesting follows indentation down a file, to place a hunk that is in no
// declaration: under its keys in YAML, say.
type nesting struct {
	lines []string
	read  int
	open  []level
}

type level struct{ line, indent int }

// around names the nearest lines before first that line at is indented under.
func (n *nesting) around(at, first int) string {
	const maxLevels = 3
	for ; n.read < at; n.read++ {
		line := n.lines[n.read]
		if !isCode(line) {
			continue
		}
		// YAML may put a list's dashes right under its key.
		indent := 2*code.Indent(line) + count(strings.HasPrefix(line[code.Indent(line):], "- "))
		for len(n.open) > 0 && n.open[len(n.open)-1].indent >= indent {
			n.open = n.open[:len(n.open)-1]
		}
		n.open = append(n.open, level{n.read + 1, indent})
	}
	var hidden []string
	for i := len(n.open) - 2; i >= 0 && len(hidden) < maxLevels; i-- {
		if line := n.open[i].line; line < first && len(strings.TrimSpace(n.lines[line-1])) > 1 {
			hidden = slices.Insert(hidden, 0, n.lines[line-1])
		}
	}
	return oneLine(hidden, " ")
}
