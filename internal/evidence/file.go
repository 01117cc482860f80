package evidence

import (
	"assay.dev/assay/internal/checks"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// file is a changed file on its way from git to the plan.
type file struct {
	git.Delta
	base, head side
	edits      []git.Edit

	skipped, unreadable string
	document            *review.Document
	outline             code.Outline
	syntaxErrors        []int
}

// side is one version of a file.
type side struct {
	content
	secrets []secrets.Match
	masked  string
}

func newFile(delta git.Delta, contents map[string]content) (*file, error) {
	f := &file{Delta: delta}
	var err error
	if f.base.content, err = contentOf(delta.Base, contents); err != nil {
		return nil, err
	}
	f.head.content, err = contentOf(delta.Head, contents)
	return f, err
}

// contentOf words a link and a submodule as one line, so that a reader sees what they are.
func contentOf(entry git.Entry, contents map[string]content) (content, error) {
	c, found := contents[entry.ID]
	switch {
	case entry.Mode == git.ModeSubmodule:
		return content{text: "Submodule at commit " + entry.ID + "\n"}, nil
	case entry.HasBlob() && !found:
		return c, review.Fail(review.GitFailed, "the repository lacks the content of %q; run `git fsck`, or clone it again", entry.Path)
	case entry.Mode == git.ModeLink && c.text != "":
		c.text = checks.LinkPrefix + c.text
	}
	return c, nil
}

// latest is the head, or the base of a deleted file.
func (f *file) latest() *side {
	if f.Kind() == review.Deleted {
		return &f.base
	}
	return &f.head
}

// texts is what there is to compare. A head that is not text has removed no lines that could be shown.
func (f *file) texts() git.Pair {
	if f.head.form != plainText {
		return git.Pair{}
	}
	return git.Pair{Old: f.base.text, New: f.head.text}
}

func (f *file) counts() (added, removed int) {
	for _, edit := range f.edits {
		added += edit.NewEnd - edit.NewStart
		removed += edit.OldEnd - edit.OldStart
	}
	return added, removed
}

func (f *file) readable() bool { return f.skipped == "" && f.unreadable == "" }

// mask makes the document. Masking whole files first hides half a key in a hunk too.
func (f *file) mask(scanner *secrets.Scanner) {
	f.base.masked, f.head.masked = scanner.Redact(f.base.text), scanner.Redact(f.head.text)
	f.document = &review.Document{Path: f.Path(), Change: f.Kind(), CRLF: f.head.crlf}
	if f.Kind() == review.Renamed {
		f.document.OldPath = f.Base.Path
	}
	if f.head.form == plainText {
		f.document.Base.Lines, f.document.Head.Lines = splitLines(f.base.masked), splitLines(f.head.masked)
		f.document.Hunks = cutHunks(f.document.Base.Lines, f.document.Head.Lines, f.edits)
	}
}

// stale reports whether the file holds a secret that was found after it was masked.
func (f *file) stale(scanner *secrets.Scanner) bool {
	return scanner.Redact(f.base.text) != f.base.masked || scanner.Redact(f.head.text) != f.head.masked
}

// parse outlines the masked text, so that no name in an outline holds a secret.
func (f *file) parse() {
	var base code.Outline
	if f.Head.Regular() {
		f.outline = code.Parse(f.Head.Path, f.head.masked)
	}
	if _, removed := f.counts(); f.Base.Regular() && (removed > 0 || len(f.outline.ErrorLines) > 0) {
		base = code.Parse(f.Base.Path, f.base.masked)
	}
	f.document.Base.Declarations, f.document.Head.Declarations = base.Spans(), f.outline.Spans()
	f.syntaxErrors = nil
	if len(base.ErrorLines) == 0 {
		f.syntaxErrors = f.outline.ErrorLines
	}
	if len(f.syntaxErrors) > 0 && f.head.masked != f.head.text { // a mask may be what does not parse
		f.syntaxErrors = code.Parse(f.Head.Path, f.head.text).ErrorLines
	}
}

func (f *file) forChecks() checks.File {
	texts := f.texts()
	checked := checks.File{
		Document: f.document, RawBase: texts.Old, RawHead: texts.New, BaseMode: f.Base.Mode, HeadMode: f.Head.Mode,
		Skipped: f.skipped != "", HeadSecrets: f.head.secrets, SyntaxErrors: f.syntaxErrors,
	}
	if texts.Old != "" {
		checked.BaseSecrets = f.base.secrets
	}
	return checked
}

func (f *file) forPlan(evidence *task.Evidence) review.File {
	planned := review.File{Path: f.Path(), OldPath: f.document.OldPath, Change: f.Kind(), Skipped: f.skipped, Unreadable: f.unreadable}
	planned.Added, planned.Removed = f.counts()
	if planned.Patch = f.patch(); f.readable() {
		planned.Hunks, planned.Key = len(f.document.Hunks), readingKey(planned.Patch, f.document, evidence)
	}
	// A forge refuses a comment on a line that its own diff lacks.
	if !f.base.recounted && !f.head.recounted {
		for _, edit := range f.edits {
			planned.Edits = append(planned.Edits, edit.Header())
		}
	}
	return planned
}
