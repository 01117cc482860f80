package review

import "strings"

// MaskPrefix opens every mask that stands in for a secret, as in
// "[MASKED:github-pat]".
const MaskPrefix = "[MASKED:"

// ChangeKind says what a change does to a file.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "Added"
	Modified ChangeKind = "Modified"
	Deleted  ChangeKind = "Deleted"
	Renamed  ChangeKind = "Renamed"
)

// Side names one version of a changed file.
type Side string

// The two sides of a change.
const (
	Head Side = "Head"
	Base Side = "Base"
)

// Document is a changed text file as everything after prepare sees it: masked,
// valid UTF-8, and without line ends.
type Document struct {
	// Path is the file's name at the head, or at the base if it was deleted.
	Path string `json:"path"`
	// OldPath is set only for a renamed file.
	OldPath string     `json:"oldPath,omitempty"`
	Change  ChangeKind `json:"change"`
	// CRLF is true if the head's lines end in CRLF.
	CRLF  bool    `json:"crlf,omitempty"`
	Head  Version `json:"head"`
	Base  Version `json:"base"`
	Hunks []Hunk  `json:"hunks,omitempty"`
	// Guidance names the convention files and instructions that apply.
	Guidance []string `json:"guidance,omitempty"`
	// Checklists names the practices and the ledger's entries that apply.
	Checklists []string `json:"checklists,omitempty"`
}

// Version is the whole of one side of a Document.
type Version struct {
	Lines        []string      `json:"lines,omitempty"`
	Declarations []Declaration `json:"declarations,omitempty"`
}

// Declaration is a named span of lines, such as a function or a class. Spans
// may nest. Lines count from 1, and End is included.
type Declaration struct {
	Name  string `json:"name"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Hunk is a run of changed lines with its context: the least that one model
// call reads.
type Hunk struct {
	// Heading is the signature of the enclosing declaration, when Lines lack it.
	Heading string `json:"heading,omitempty"`
	Lines   []Line `json:"lines"`
	// Related is code elsewhere that the hunk calls, or that calls what it changes.
	Related []Excerpt `json:"related,omitempty"`
}

// Line is one line of a Hunk. An added line has no Old number, and a removed
// line no New number.
type Line struct {
	Old  int    `json:"old,omitempty"`
	New  int    `json:"new,omitempty"`
	Text string `json:"text"`
}

// Added reports whether the change adds the line.
func (l Line) Added() bool { return l.Old == 0 }

// Removed reports whether the change removes the line.
func (l Line) Removed() bool { return l.New == 0 }

// Number is the line's number on that side, or 0 if it is not there.
func (l Line) Number(side Side) int {
	if side == Base {
		return l.Old
	}
	return l.New
}

// Relation says why an Excerpt is shown.
type Relation string

// The relations.
const (
	Callee Relation = "Callee"
	Caller Relation = "Caller"
)

// Excerpt is a few masked lines of the head, starting at Line.
type Excerpt struct {
	Relation Relation `json:"relation"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Text     string   `json:"text"`
}

// Version returns one side of the document.
func (d *Document) Version(side Side) Version {
	if side == Base {
		return d.Base
	}
	return d.Head
}

// Enclosing returns the innermost declaration around a line, or the zero value.
func (v Version) Enclosing(line int) Declaration {
	var inner Declaration
	for _, d := range v.Declarations {
		if d.Start <= line && line <= d.End && (inner.End == 0 || d.End-d.Start < inner.End-inner.Start) {
			inner = d
		}
	}
	return inner
}

// Anchor ties a finding to code that is really there.
type Anchor struct {
	Path string `json:"path"`
	// Side is Base for a finding about removed lines.
	Side Side `json:"side"`
	// StartLine and EndLine are both 0 for a finding about the whole file.
	StartLine   int    `json:"startLine"`
	EndLine     int    `json:"endLine"`
	Declaration string `json:"declaration,omitempty"`
	Quote       string `json:"quote,omitempty"`
}

// At anchors to a range of lines, which it clamps to the file. A start of 0,
// or an empty side, anchors to the whole file.
func (d *Document) At(side Side, start, end int) Anchor {
	version := d.Version(side)
	if start <= 0 || len(version.Lines) == 0 {
		return Anchor{Path: d.Path, Side: side}
	}
	start = min(start, len(version.Lines))
	end = min(max(start, end), len(version.Lines))
	return Anchor{
		Path: d.Path, Side: side, StartLine: start, EndLine: end,
		Declaration: Clip(version.Enclosing(start).Name, MaxDeclaration),
		Quote:       Clip(strings.Join(version.Lines[start-1:end], "\n"), MaxQuote),
	}
}
