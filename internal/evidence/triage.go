package evidence

import (
	"fmt"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// triage says why a file needs no reading, or why it cannot be read. With
// neither, a model reads it.
func (f *file) triage(base *rules.Rules) (skipped, unreadable string) {
	if reason := f.exemption(base); reason != "" {
		return reason, ""
	}
	switch {
	case f.Base.ID == f.Head.ID:
		return f.unchangedContent(), ""
	case !f.Base.HasBlob() && !f.Head.HasBlob():
		return "a submodule, whose code is in another repository", ""
	case f.base.form == oversized || f.head.form == oversized:
		return "", fmt.Sprintf("it is past the limit of %d MiB a file; if it needs no reading, exclude it in %s", review.MaxFileBytes>>20, rules.FileName)
	case f.head.form == filtered:
		return "", "it passes through a git filter, which Assay does not run; commit it first"
	case f.latest().form != plainText:
		return f.triageOpaque()
	case len(f.edits) > 0:
		return "", ""
	case f.latest().text == "" && f.base.form == plainText:
		return "an empty file", ""
	}
	return "only its line ends or its encoding changed", ""
}

// exemption holds only if it held before the change too: a change cannot exempt
// a file by moving it, or by giving it a header.
func (f *file) exemption(base *rules.Rules) string {
	reason := ""
	for _, s := range []struct {
		entry git.Entry
		*side
	}{{f.Base, &f.base}, {f.Head, &f.head}} {
		if s.entry.Mode == 0 {
			continue
		}
		switch reason = wellKnown(s.entry.Path); {
		case reason != "":
		case base.Excluded(s.entry.Path):
			reason = "excluded by " + rules.FileName
		case s.form == plainText && isPicture(s.entry.Path, s.text):
			reason = "an image"
		case f.Base.Mode != 0 && hasGeneratedHeader(f.base.text) && hasGeneratedHeader(s.text):
			reason = generatedFile
		default:
			return ""
		}
	}
	if f.Path() == rules.FileName {
		return "" // the rules cannot hide changes to themselves
	}
	return reason
}

func (f *file) unchangedContent() string {
	mode := fmt.Sprintf("its mode changed from %o to %o", f.Base.Mode, f.Head.Mode)
	switch {
	case f.Kind() != review.Renamed:
		return "only " + mode
	case f.Base.Mode != f.Head.Mode:
		return "only renamed, and " + mode
	}
	return "only renamed"
}

// triageOpaque skips a binary or a pointer, unless the change puts one where source should be.
func (f *file) triageOpaque() (skipped, unreadable string) {
	what := "binary data"
	if f.latest().form == lfsPointer {
		what = "a Git LFS pointer"
	}
	switch {
	case f.base.form != plainText:
		return what, ""
	case f.base.text != "":
		return "", "the change turns its text into " + what
	case isSource(f.Path()):
		return "", "it is named as source code but holds " + what
	}
	return what, ""
}

// overlongLine says why no slice can hold one of the changed lines, if none can.
func overlongLine(document *review.Document, sliceTokens int) string {
	for _, hunk := range document.Hunks {
		for _, line := range hunk.Lines {
			if (line.Added() || line.Removed()) && review.EstimateTokens(len(line.Text)) > sliceTokens {
				return fmt.Sprintf("line %d has %d bytes, more than a slice holds; if the file is generated, exclude it in %s",
					max(line.Old, line.New), len(line.Text), rules.FileName)
			}
		}
	}
	return ""
}
