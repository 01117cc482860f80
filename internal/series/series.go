// Package series keeps what outlives the runs of one pull request or watched branch.
package series

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// Key names a series by its repository, and its pull request or branch.
type Key struct {
	Namespace  string `json:"namespace"`
	Repository string `json:"repository"`
	Number     int64  `json:"number,omitempty"`
	Branch     string `json:"branch,omitempty"`
}

// Of returns a run's series. One whose base and head were chosen by hand has none.
func Of(run *v1alpha1.ReviewRun) (Key, bool) {
	spec := &run.Spec
	return Key{run.Namespace, spec.Repository, spec.PullRequest, spec.Branch}, spec.PullRequest != 0 || spec.Branch != ""
}

// Series is the state of one. Its zero value is a series with no past.
type Series struct {
	Key Key `json:"key"`
	// Current is the run that was admitted last. It alone publishes and leaves a memory.
	Current Run `json:"current,omitzero"`
	// Seen is the Sighting that a run was last started for, and Started counts the triggered runs.
	Seen    string `json:"seen,omitempty"`
	Started int    `json:"started,omitempty"`
	// Base is a watched branch's last commit that passed.
	Base string `json:"base,omitempty"`

	Memory *review.Memory `json:"memory,omitempty"`
	// Judged is since when Memory has asked what it asks now. An earlier comment is about something else.
	Judged time.Time `json:"judged,omitzero"`

	// Triage, Notes and Decisions come from the forge. Decisions are for Current.
	Triage    map[string]review.Triage `json:"triage,omitempty"`
	Notes     []review.Note            `json:"notes,omitempty"`
	Decisions map[review.Gate]Decision `json:"decisions,omitempty"`
	// Amended counts the commands that a run must take in, and Applied those that one has. By gave the last.
	Amended int    `json:"amended,omitempty"`
	Applied int    `json:"applied,omitempty"`
	By      string `json:"by,omitempty"`
	// Again asks for a new run.
	Again  bool `json:"again,omitempty"`
	Paused bool `json:"paused,omitempty"`
	// Explained counts the questions that were put to a model.
	Explained int `json:"explained,omitempty"`
}

// Run is a run of the series, and the head that it pinned.
type Run struct {
	Name string    `json:"name"`
	UID  types.UID `json:"uid"`
	Head string    `json:"head"`
}

// Decision is a person's, on the forge.
type Decision struct {
	Decision review.Decision `json:"decision"`
	By       string          `json:"by"`
}

// Sighting tells apart the states of a pull request or a branch that each need a review.
func Sighting(head, baseRef string) string { return review.Digest(head, baseRef)[:16] }

// Begin makes a run the current one, and folds into the memory the triage since the last.
func (s *Series) Begin(run Run, sighting string, triage map[string]review.Triage) {
	if s.Memory != nil {
		for i := range s.Memory.Findings {
			f := &s.Memory.Findings[i]
			f.Judge(cmp.Or(triage[f.ID], s.Triage[f.ID], f.Triage))
		}
	}
	s.Current, s.Seen, s.Triage, s.Decisions = run, sighting, nil, nil
}

// Leave keeps the memory of the current run.
func (s *Series) Leave(memory *review.Memory, now time.Time) {
	asksMore := func(item string) bool { return !slices.Contains(s.Memory.Items, item) }
	if s.Memory == nil || s.Memory.Head != memory.Head || slices.ContainsFunc(memory.Items, asksMore) {
		s.Judged = now
	}
	s.Memory = memory
}

// Amend notes a command that changes what a run would say.
func (s *Series) Amend(by string) { s.Amended, s.By = s.Amended+1, by }

// Findings lists the remembered ones.
func (s *Series) Findings() []review.Judged {
	if s.Memory == nil {
		return nil
	}
	findings := make([]review.Judged, len(s.Memory.Findings))
	for i := range findings {
		findings[i] = s.Memory.Findings[i].Judged
		findings[i].Judge(cmp.Or(s.Triage[findings[i].ID], findings[i].Triage))
	}
	return findings
}
