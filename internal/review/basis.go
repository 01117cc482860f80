package review

import (
	"fmt"
	"strings"
)

// BasisKind says what a finding rests on, beside the code.
type BasisKind string

// The kinds of basis.
const (
	// BasisPractice is a checklist of the catalogue or of the rules.
	BasisPractice BasisKind = "Practice"
	// BasisMiss is a class of defect that once escaped review.
	BasisMiss BasisKind = "Miss"
	// BasisDecision is a decision that the organisation has recorded.
	BasisDecision BasisKind = "Decision"
)

// Basis is the practice, ledger entry or decision that a finding cites.
type Basis struct {
	Kind     BasisKind `json:"kind"`
	Name     string    `json:"name"`
	Revision string    `json:"revision,omitempty"`
}

// Cite gives a finding its basis. To repeat a miss or contradict a decision is
// Critical, whatever the model made of it.
func (f *Finding) Cite(b Basis) {
	f.Basis = Basis{Kind: b.Kind, Name: Clip(b.Name, MaxTitle), Revision: Clip(b.Revision, MaxTitle)}
	if b.Kind == BasisMiss || b.Kind == BasisDecision {
		f.Severity = Critical
	}
}

// Divergence says how code and a specification differ.
type Divergence string

// Divergences lists them, in the order of a report.
var Divergences = []Divergence{
	"MissingImplementation", "ExtraImplementation", "SpecDeviation", "InconsistentDocs", "OutdatedDocs", "Ambiguous",
}

// SpecQuote is the passage of a specification that a finding holds the code against.
type SpecQuote struct {
	Type  Divergence `json:"type"`
	Path  string     `json:"path"`
	Line  int        `json:"line"`
	Quote string     `json:"quote"`
}

// Confirm returns the passage as it stands in the specification, at its true
// line, or an error in words that a model can act on.
func (q SpecQuote) Confirm(read ReadHead) (SpecQuote, error) {
	kind, known := parse(Divergences, string(q.Type))
	if !known {
		return SpecQuote{}, fmt.Errorf("type must be one of %v", Divergences)
	}
	spans := findQuote(read(q.Path), strings.TrimSuffix(q.Quote, clipMark))
	if len(spans) == 0 {
		return SpecQuote{}, fmt.Errorf("the specification's quote is not in %q; copy it exactly", Clip(q.Path, MaxTitle))
	}
	return SpecQuote{Type: kind, Path: q.Path, Line: spans[0].start, Quote: Clip(q.Quote, MaxQuote)}, nil
}
