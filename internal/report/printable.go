package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable spells out, as in \u001b, each character that could steer a
// terminal or reorder what it shows. Tabs and line feeds stay.
func Printable(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func steers(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printablePath keeps a path on one line, whatever it holds.
func printablePath(path string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Printable(path), "\n", `\n`), "\t", `\t`)
}

// oneLine makes printable words of a text, with single spaces between them.
func oneLine(text string) string {
	return Printable(strings.Join(strings.Fields(text), " "))
}

// codeLines splits code into printable lines.
func codeLines(code string) []string {
	return strings.Split(Printable(strings.ReplaceAll(code, "\r\n", "\n")), "\n")
}
