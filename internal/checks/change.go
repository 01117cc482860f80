// Package checks holds the built-in checks, which need no model. Each reads a
// Change and returns findings; adding one takes a file and a line in the list.
package checks

import (
	"cmp"
	"context"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// Change is what the checks look at.
type Change struct {
	// Files has every changed file, the skipped ones too.
	Files []File
	// Rules are those of the base.
	Rules *rules.Rules
	// Scanner masks any text that a check takes from raw content.
	Scanner *secrets.Scanner
	// Settings switch the checks that a profile can.
	Settings review.Settings
	// ReadBase returns the content of any file at the base, or fs.ErrNotExist.
	ReadBase func(ctx context.Context, path string) ([]byte, error)
	// ReadHead is the same for the head.
	ReadHead func(ctx context.Context, path string) ([]byte, error)
	// Origins is that of git.Repository.
	Origins func(ctx context.Context, lines map[string][]int, wanted func(message string) bool) (origins []git.Origin, shallow bool, err error)
}

// LinkPrefix stands before the target in the text of a symbolic link.
const LinkPrefix = "Symbolic link to "

// File is one changed file. Its Document is masked, so findings anchor there. A
// binary or oversized file has a Document with no lines.
type File struct {
	*review.Document
	// RawBase and RawHead are the unmasked contents, for parsers. They are decoded to
	// UTF-8 and have no byte order mark. Nothing of them may reach a finding unmasked.
	RawBase, RawHead string
	// BaseMode and HeadMode are git's modes, such as 0o100755, or 0 if the file is absent.
	BaseMode, HeadMode uint32
	// Skipped is true if no model reads the file: it is binary, generated or excluded.
	Skipped bool
	// BaseSecrets and HeadSecrets are what was masked on each side.
	BaseSecrets, HeadSecrets []secrets.Match
	// SyntaxErrors are the head's lines at which tree-sitter found errors, if the base had none.
	SyntaxErrors []int
}

// hasHeadText reports whether the head has the file as text, which may be empty.
func (f *File) hasHeadText() bool {
	unread := f.RawHead == "" && f.Skipped
	return f.Change != review.Deleted && f.HeadMode != git.ModeLink && f.HeadMode != git.ModeSubmodule && !unread
}

func (f *File) basePath() string { return cmp.Or(f.OldPath, f.Path) }

// addedLines returns their numbers at the head, in order.
func (f *File) addedLines() []int {
	var numbers []int
	for _, hunk := range f.Hunks {
		for _, line := range hunk.Lines {
			if line.Added() {
				numbers = append(numbers, line.New)
			}
		}
	}
	return numbers
}
