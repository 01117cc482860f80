package reviewer

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// block delimits text with a tag that the text does not hold, so the text
// cannot close it. The tag comes from the text, so equal prompts stay equal.
func block(name, text string) string {
	if text == "" {
		return ""
	}
	digest := review.Digest(text)
	for strings.Contains(text, digest[:6]) {
		digest = review.Digest(digest)
	}
	return fmt.Sprintf("<%s-%s>\n%s\n</%[1]s-%[2]s>\n", name, digest[:6], strings.TrimSuffix(text, "\n"))
}

// literal writes a value as JSON. A path written so is on one line whatever it
// holds, and is spelled as the model must spell it in its answer.
func literal(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return must(strings.TrimSuffix(out.String(), "\n"), err)
}

// oneLine keeps code from seeming to start a line without a gutter, where it
// could pose as a heading. Quotes ignore white space, so they still match.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\v", " ", "\f", " ", "\u0085", " ", "\u2028", " ", "\u2029", " ")

// writeLine numbers only the lines that a finding may stand on.
func writeLine(out *strings.Builder, number int, mark byte, text string) {
	if number > 0 && text != "" {
		out.WriteString(strconv.Itoa(number))
	}
	out.WriteByte(mark)
	out.WriteString(oneLine.Replace(text))
	out.WriteByte('\n')
}

func renderDiff(documents []review.Document) string {
	var out strings.Builder
	for i := range documents {
		d := &documents[i]
		out.WriteString("## " + literal(d.Path) + " " + strings.ToLower(string(d.Change)))
		if d.OldPath != "" {
			out.WriteString(" from " + literal(d.OldPath))
		}
		out.WriteByte('\n')
		for _, hunk := range d.Hunks {
			out.WriteString(strings.TrimSpace("@@ "+oneLine.Replace(hunk.Heading)) + "\n")
			for _, line := range hunk.Lines {
				writeLine(&out, line.New, mark(line), line.Text)
			}
		}
	}
	return out.String()
}

func mark(line review.Line) byte {
	switch {
	case line.Added():
		return '+'
	case line.Removed():
		return '-'
	}
	return ' '
}

// renderCode shows lines of a file, of which the first has that number.
func renderCode(path string, first int, lines []string) string {
	var out strings.Builder
	out.WriteString(literal(path) + "\n")
	for i, line := range lines {
		writeLine(&out, first+i, ' ', review.Clip(line, maxShownLine))
	}
	return out.String()
}

// maxShownLine bounds a line of context. Lines of the diff are never cut.
const maxShownLine = 400

type place struct {
	path string
	line int
}

// renderRelated shows the excerpts that add a line to what is already shown.
func renderRelated(documents []review.Document) string {
	shown := map[place]bool{}
	var excerpts []review.Excerpt
	for i := range documents {
		for _, hunk := range documents[i].Hunks {
			excerpts = append(excerpts, hunk.Related...)
			for _, line := range hunk.Lines {
				shown[place{documents[i].Path, line.New}] = true
			}
		}
	}
	var out strings.Builder
	for _, excerpt := range excerpts {
		lines, known := strings.Split(excerpt.Text, "\n"), len(shown)
		for i := range lines {
			shown[place{excerpt.Path, excerpt.Line + i}] = true
		}
		if len(shown) > known {
			out.WriteString(strings.ToLower(string(excerpt.Relation)) + " in " + renderCode(excerpt.Path, excerpt.Line, lines))
		}
	}
	return out.String()
}

// renderGuidance shows the guidance for the documents, and says which files a
// piece is for unless it is for all.
func renderGuidance(guidance map[string]string, documents []review.Document) string {
	paths := map[string][]string{}
	for i := range documents {
		for _, name := range documents[i].Guidance {
			paths[name] = append(paths[name], documents[i].Path)
		}
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		scope := ""
		if len(paths[name]) < len(documents) {
			scope = ", only for " + literal(paths[name])
		}
		out.WriteString(block("guidance", "From "+literal(name)+scope+":\n"+guidance[name]))
	}
	return out.String()
}
