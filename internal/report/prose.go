package report

import (
	"cmp"
	"regexp"
	"strings"
)

// Prose is read for the little Markdown that helps a reader: fenced code, inline
// code and lists. Renderings write every piece anew, so a mistake here can spoil
// the looks but not the safety.

// block is a line of prose, or a piece of fenced code. All of it is printable.
type block struct {
	// spaced is true if a blank line comes before the block.
	spaced bool
	// marker is that of a list item, such as "-" or "2.".
	marker string
	text   string
	// code is nil for prose.
	code     []string
	language string
}

var (
	fenceOpener = regexp.MustCompile("^([ \t]*)(```+|~~~+)[ \t]*([\\w+#-]*)[^`]*$")
	listItem    = regexp.MustCompile(`^(?:[-*+]|(\d{1,3}\.)) (.+)`)
)

func parseProse(prose string) []block {
	lines := codeLines(strings.ReplaceAll(strings.ReplaceAll(prose, "\r\n", "\n"), "\r", "\n"))
	var blocks []block
	spaced := false
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		b := block{text: oneLine(line)}
		if opener := fenceOpener.FindStringSubmatch(line); opener != nil {
			b = block{language: opener[3]}
			b.code, lines = fenced(lines, opener[1], opener[2])
			spaced = true
		} else if item := listItem.FindStringSubmatch(b.text); item != nil {
			b.marker, b.text = cmp.Or(item[1], "-"), item[2]
		}
		if b.text == "" && b.code == nil {
			spaced = true
			continue
		}
		b.spaced, spaced = spaced && len(blocks) > 0, b.code != nil
		blocks = append(blocks, b)
	}
	return blocks
}

// fenced takes the lines up to the closing fence, or all of them if there is none.
func fenced(lines []string, indent, fence string) (code, rest []string) {
	for i, line := range lines {
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
			return code, lines[i+1:]
		}
		code = append(code, strings.TrimPrefix(line, indent))
	}
	return code, nil
}

// span is a piece of a line: words, or inline code without its backticks.
type span struct {
	text string
	code bool
}

var backticks = regexp.MustCompile("`+")

// parseSpans pairs each run of backticks with the next run of its length.
func parseSpans(line string) []span {
	var spans []span
	runs, done := backticks.FindAllStringIndex(line, -1), 0
	for i, opener := range runs {
		if opener[0] < done {
			continue
		}
		for _, closer := range runs[i+1:] {
			if closer[1]-closer[0] == opener[1]-opener[0] {
				spans = append(spans, span{text: line[done:opener[0]]}, span{text: strings.TrimSpace(line[opener[1]:closer[0]]), code: true})
				done = closer[1]
				break
			}
		}
	}
	return append(spans, span{text: line[done:]})
}
