// Package report turns a run's state into one model, and renders that model for
// terminals, programs and pull requests. It is pure.
//
// The model holds the words of repositories and language models as they came.
// Each rendering makes them harmless in its own medium.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// Version is the format of a Report as JSON. Adding a field does not change it.
const Version = 1

// Report is all that a person or a program is told of a run. No list is nil.
type Report struct {
	Version int `json:"version"`
	// Verdict is empty if there is a Failure.
	Verdict review.Verdict  `json:"verdict"`
	Failure *review.Failure `json:"failure,omitempty"`
	// Notice says that no model read the change, and how to name one.
	Notice    string             `json:"notice,omitempty"`
	Attention []review.Attention `json:"attention"`
	Commits   review.Commits     `json:"commits,omitzero"`
	// Summaries say what the change does, riskiest slice first.
	Summaries []string `json:"summaries"`
	// Concerns are remarks on how the files fit together, and Notes the author's on the whole change.
	Concerns []string      `json:"concerns,omitempty"`
	Notes    []review.Note `json:"notes,omitempty"`
	// Findings are those that stand, gravest first.
	Findings []Finding        `json:"findings"`
	Refuted  []review.Finding `json:"refuted"`
	// Closed are the findings that were fixed, resolved or dismissed.
	Closed []review.Judged `json:"closed,omitempty"`
	// Triaged counts the findings that a person resolved or dismissed.
	Triaged int            `json:"triaged,omitempty"`
	Dropped review.Dropped `json:"dropped"`
	// Withheld counts remarks that a reviewer held to be true, but of no help.
	Withheld  int                `json:"withheld,omitempty"`
	Rigor     review.Rigor       `json:"rigor,omitempty"`
	RigorFrom review.RigorOrigin `json:"rigorFrom,omitempty"`
	Files     []File             `json:"files"`
	Evidence  []review.Source    `json:"evidence"`
	Usage     review.Usage       `json:"usage"`
	// Diff is set only for a rendering that shows it.
	Diff []review.Document `json:"-"`
	// Elapsed stays out of JSON, so that equal reviews give equal bytes.
	Elapsed time.Duration `json:"-"`
}

// Finding is a finding that stands.
type Finding struct {
	review.Judged
	// Deferred is true if the rigor folds the finding away.
	Deferred bool `json:"deferred"`
}

// File is a changed file, and what became of it.
type File struct {
	Path    string            `json:"path"`
	OldPath string            `json:"oldPath,omitempty"`
	Change  review.ChangeKind `json:"change"`
	Added   int               `json:"added"`
	Removed int               `json:"removed"`
	State   review.FileState  `json:"state"`
	Reason  string            `json:"reason"`
	// Reused is true if an earlier review of the same patch stands.
	Reused bool `json:"reused,omitempty"`
	// Edits say which lines a forge takes comments on.
	Edits []review.Edit `json:"-"`
}

// New reports on a run as it stands. howToNameModel is the driver's
// advice, as a sentence, for a run that had no model.
func New(state *review.State, howToNameModel string) *Report {
	assessment := review.Assess(state)
	r := &Report{
		Version: Version, Verdict: assessment.Verdict, Failure: assessment.Failure,
		Attention: append([]review.Attention{}, assessment.Attention...),
		Summaries: append([]string{}, state.Summaries()...), Concerns: state.FollowUp().Concerns, Notes: assessment.Notes, Withheld: assessment.Withheld,
		Findings: []Finding{}, Refuted: []review.Finding{}, Dropped: assessment.Dropped,
		Files: files(assessment.Files), Evidence: append([]review.Source{}, assessment.Sources...), Usage: state.Usage(), Elapsed: elapsed(state),
	}
	if plan := state.Plan(); plan != nil {
		r.Commits, r.Rigor, r.RigorFrom = plan.Commits, plan.Rigor, plan.RigorFrom

	}
	if len(r.Files) > 0 && !state.Settings.HasModel() {
		r.Notice = "Only the checks ran: no model read the change. " + howToNameModel
	}
	for i := range assessment.Findings {
		r.add(&assessment.Findings[i])
	}
	return r
}

// Find returns the open or closed finding whose ID starts so, if there is exactly one.
func (r *Report) Find(prefix string) (*review.Judged, error) {
	found := slices.DeleteFunc(r.All(), func(f *review.Judged) bool { return prefix == "" || !strings.HasPrefix(f.ID, prefix) })
	if len(found) != 1 {
		return nil, fmt.Errorf("%s an ID that starts with %q; list the findings to see their IDs", plural(len(found)+1, "no finding has", "several findings have"), prefix)
	}
	return found[0], nil
}

// All lists the open findings, gravest first, and then the closed ones.
func (r *Report) All() []*review.Judged {
	var all []*review.Judged
	for i := range r.Findings {
		all = append(all, &r.Findings[i].Judged)
	}
	for i := range r.Closed {
		all = append(all, &r.Closed[i])
	}
	return all
}

func (r *Report) add(f *review.Judged) {
	switch f.State {
	case review.StateOpen:
		r.Findings = append(r.Findings, Finding{Judged: *f, Deferred: r.Rigor.Defers(&f.Finding)})
	case review.StateRefuted:
		r.Refuted = append(r.Refuted, f.Finding)
	case review.StateFixed:
		r.Closed = append(r.Closed, *f)
	default:
		r.Closed = append(r.Closed, *f)
		r.Triaged++
	}
}

func files(coverage []review.Coverage) []File {
	all := make([]File, len(coverage))
	for i, c := range coverage {
		all[i] = File{Path: c.Path, OldPath: c.OldPath, Change: c.Change, Added: c.Added, Removed: c.Removed, State: c.State, Reason: c.Reason, Reused: c.Reused, Edits: c.Edits}
	}
	return all
}

// elapsed runs from the start of prepare, which is first, to the last task's end.
func elapsed(state *review.State) time.Duration {
	start := state.Records[string(review.KindPrepare)].Started
	var longest time.Duration
	for _, record := range state.Records {
		longest = max(longest, record.Finished.Sub(start))
	}
	return longest
}
