package checks

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// patched makes a file of a diff with all its context. A line that starts with + is
// added, one with - is removed, and one with = or anything else is on both sides.
func patched(path, diff string) File {
	f := File{Document: &review.Document{Path: path, Change: review.Modified, Hunks: make([]review.Hunk, 1)}}
	for text := range strings.SplitSeq(strings.Trim(diff, "\n"), "\n") {
		line, sign := review.Line{Text: text}, byte('=')
		if strings.IndexAny(text, "+-=") == 0 {
			line.Text, sign = text[1:], text[0]
		}
		if sign != '+' {
			f.Base.Lines = append(f.Base.Lines, line.Text)
			line.Old = len(f.Base.Lines)
		}
		if sign != '-' {
			f.Head.Lines = append(f.Head.Lines, line.Text)
			line.New = len(f.Head.Lines)
		}
		f.Hunks[0].Lines = append(f.Hunks[0].Lines, line)
	}
	if len(f.Base.Lines) == 0 {
		f.Change = review.Added
	} else if len(f.Head.Lines) == 0 {
		f.Change = review.Deleted
	}
	f.RawBase, f.RawHead = strings.Join(f.Base.Lines, "\n"), strings.Join(f.Head.Lines, "\n")
	f.Head.Declarations = code.Parse(path, f.RawHead).Spans()
	if slices.ContainsFunc(f.Hunks[0].Lines, review.Line.Removed) { // as prepare does
		f.Base.Declarations = code.Parse(path, f.RawBase).Spans()
	}
	return f
}

// added makes a new file.
func added(path, text string) File {
	return patched(path, "+"+strings.ReplaceAll(strings.Trim(text, "\n"), "\n", "\n+"))
}

func changeOf(t testing.TB, rulesText string, files ...File) *Change {
	t.Helper()
	parsed, err := rules.Parse([]byte(rulesText))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return &Change{Files: files, Rules: parsed, Scanner: new(secrets.Scanner), Settings: review.Settings{Actionlint: true}}
}
