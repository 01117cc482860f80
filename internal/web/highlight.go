package web

import (
	"cmp"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

func writeRow(out *strings.Builder, path string, line review.Line, marked bool) {
	class := "row"
	if line.Added() {
		class += " added"
	} else if line.Removed() {
		class += " removed"
	}
	if marked {
		class += " marked"
	}
	fmt.Fprintf(out, `<div class="%s"><i>%d</i><code>`, class, cmp.Or(line.New, line.Old))
	highlight(out, path, report.Printable(line.Text))
	out.WriteString("</code></div>")
}

// A hunk starts anywhere, so each line is coloured alone, by what most languages share.
var (
	token    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|//.*|(?:^|\s)(?:#|--) .*|/\*.*?(?:\*/|$)|\w+`)
	keywords = slices.Sorted(strings.FieldsSeq(`as async await break case catch class const continue def default defer do elif else end enum export
		extends false final finally fn for from func function go if impl import in interface let match new nil null package private pub public
		raise range return select self static struct switch this throw true try type use var void while with yield False None True`))
	prose = []string{".md", ".txt", ".rst", ".adoc"}
)

func highlight(out *strings.Builder, path, text string) {
	from := 0
	if !slices.Contains(prose, filepath.Ext(path)) {
		for _, at := range token.FindAllStringIndex(text, -1) {
			if class := classOf(text[at[0]:at[1]]); class != "" {
				fmt.Fprintf(out, `%s<span class="%s">%s</span>`, html.EscapeString(text[from:at[0]]), class, html.EscapeString(text[at[0]:at[1]]))
				from = at[1]
			}
		}
	}
	out.WriteString(html.EscapeString(text[from:]))
}

func classOf(word string) string {
	switch _, isKeyword := slices.BinarySearch(keywords, word); {
	case isKeyword:
		return "keyword"
	case strings.ContainsRune("\"'`0123456789", rune(word[0])):
		return "literal"
	case strings.ContainsRune("/#- \t", rune(word[0])):
		return "comment"
	}
	return ""
}
