package task

import (
	"slices"

	"assay.dev/assay/internal/review"
)

// Evidence is all that reviewers are shown of a change. All of it is masked.
type Evidence struct {
	// Intent is what the author says of the change, in the pull request and commits.
	Intent string `json:"intent,omitempty"`
	// Language is the language that the rules want findings in, if they name one.
	Language string `json:"language,omitempty"`
	// Guidance holds the base's convention files and per-path instructions, by
	// the names that documents list.
	Guidance map[string]string `json:"guidance,omitempty"`
	// Checklists holds the practices and the ledger's entries, by the names that documents list.
	Checklists map[string]Checklist `json:"checklists,omitempty"`
	// Rejected are approaches that the author has tried already.
	Rejected []string `json:"rejected,omitempty"`
	// Specs holds the lines of each specification, by path.
	Specs map[string][]string `json:"specs,omitempty"`
	// Documents has each readable file.
	Documents []review.Document `json:"documents,omitempty"`
}

// Checklist is something for a reviewer to look for, and how a finding cites it.
type Checklist struct {
	Basis review.Basis `json:"basis"`
	Text  string       `json:"text"`
}

// For narrows the evidence to a slice: its files, with only its hunks, and the
// guidance for them.
func (e Evidence) For(slice review.Slice) Evidence {
	narrowed := e
	narrowed.Documents, narrowed.Guidance, narrowed.Checklists = nil, map[string]string{}, map[string]Checklist{}
	parts, documents := map[string][]review.Part{}, map[string]*review.Document{}
	for _, part := range slice.Parts {
		parts[part.Path] = append(parts[part.Path], part)
	}
	for i := range e.Documents {
		documents[e.Documents[i].Path] = &e.Documents[i]
	}
	for _, path := range slice.Paths() {
		whole := documents[path]
		if whole == nil {
			continue
		}
		document := *whole
		document.Hunks = nil
		for i, hunk := range whole.Hunks {
			if slices.ContainsFunc(parts[path], func(p review.Part) bool { return p.From <= i && i < p.To }) {
				document.Hunks = append(document.Hunks, hunk)
			}
		}
		for _, name := range document.Guidance {
			narrowed.Guidance[name] = e.Guidance[name]
		}
		for _, name := range document.Checklists {
			narrowed.Checklists[name] = e.Checklists[name]
		}
		narrowed.Documents = append(narrowed.Documents, document)
	}
	return narrowed
}

// Snapshot is a bounded, masked copy of the head's text files, for the
// read-only tools. Files nearest to the change come first when it must be cut.
type Snapshot struct {
	Files map[string]review.Version `json:"files,omitempty"`
	// Partial is true if files were left out, so that finding nothing proves nothing.
	Partial bool `json:"partial,omitempty"`
	// Base has, for linters and agents, what each changed file was. One that the change adds has nil.
	Base map[string][]string `json:"base,omitempty"`
}

// ReadHead reads from the documents and specifications and, only for other files, from the
// snapshot, so that it is loaded only when it is needed.
func (e Evidence) ReadHead(snapshot func() (Snapshot, error)) review.ReadHead {
	return func(path string) []string {
		if document := review.FindDocument(e.Documents, path); document != nil {
			return document.Head.Lines
		}
		if lines, found := e.Specs[path]; found {
			return lines
		}
		// Without a snapshot no quote is found, which keeps a finding open.
		loaded, _ := snapshot()
		return loaded.Files[path].Lines
	}
}
