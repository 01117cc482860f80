// Package task is the contract between a driver and the tasks that it runs:
// what a task is told, the evidence that it reads, and how it exits.
package task

import (
	"cmp"
	"slices"

	"assay.dev/assay/internal/review"
)

// Version is the format of Spec, and of the evidence and snapshot archives.
const Version = 1

// A worker's exit codes. Findings are a result, not a failure.
const (
	// ExitDone means that the output was recorded, or is no longer wanted.
	ExitDone = 0
	// ExitRetry means that another attempt may succeed.
	ExitRetry = 1
	// ExitFatal means that another attempt would fail in the same way.
	ExitFatal = 64
)

// Spec tells a task what to do. It holds no credential.
type Spec struct {
	Version int `json:"version"`
	review.Task
	Settings review.Settings `json:"settings"`
	// Change is what a prepare task prepares.
	Change Change `json:"change,omitzero"`
	// Recorded is the plan whose evidence the Restore task makes again.
	Recorded *review.Plan `json:"recorded,omitempty"`
	// Slices are what a group task regroups.
	Slices []review.Slice `json:"slices,omitempty"`
	// Roster lists the files that other slices read, to which a review task may send alerts.
	Roster []string `json:"roster,omitempty"`
	// Agenda is the work of the follow-up task.
	Agenda review.Agenda `json:"agenda,omitzero"`
	// Surfaces are what the consumers task searches for.
	Surfaces []review.Surface `json:"surfaces,omitempty"`
}

// NewSpec gives a task all that follows from the run's state.
func NewSpec(state *review.State, t review.Task, change Change) Spec {
	spec := Spec{Version: Version, Task: t, Settings: state.Settings}
	switch t.Kind {
	case review.KindPrepare:
		spec.Change = change
		if spec.Recorded = state.Plan(); spec.Recorded != nil {
			spec.Change.Base, spec.Change.Head = spec.Recorded.Commits.Base, spec.Recorded.Commits.Head
		}
	case review.KindGroup:
		spec.Slices = state.Slices()
	case review.KindReview:
		var paths []string
		for _, file := range state.Plan().Files {
			if file.Readable() {
				paths = append(paths, file.Path)
			}
		}
		spec.Roster = Roster(paths, t.Slice.Paths())
	case review.KindFollowUp:
		spec.Agenda = state.Agenda()
	case review.KindConsumers:
		spec.Surfaces = state.Plan().Surfaces
	default:
	}
	return spec
}

// maxRoster bounds what each model call of a large change repeats.
const maxRoster = 12

// Roster lists the files of a change that are not a reader's own, or those of them
// whose paths are nearest to its first.
func Roster(all, own []string) []string {
	others := slices.DeleteFunc(slices.Clone(all), func(path string) bool { return slices.Contains(own, path) })
	shared := func(path string) (n int) {
		for n < min(len(path), len(own[0])) && path[n] == own[0][n] {
			n++
		}
		return n
	}
	slices.SortStableFunc(others, func(a, b string) int { return cmp.Compare(shared(b), shared(a)) })
	return others[:min(len(others), maxRoster)]
}

// Author is what the author tells the review. Prepare masks it, and admits the findings.
type Author struct {
	Notes    []review.Note  `json:"notes,omitempty"`
	Rejected []string       `json:"rejected,omitempty"`
	Findings []review.Claim `json:"findings,omitempty"`
}

// Change names a change before it is pinned.
type Change struct {
	// URL is the repository to fetch from. On a laptop it is empty.
	URL string `json:"url,omitempty"`
	// Base and Head are branches, tags, full refs or commits. On a laptop they are
	// any revision, and an empty Head means the working tree.
	Base string `json:"base"`
	Head string `json:"head,omitempty"`
	// HeadRef is a ref that leads to Head, such as refs/pull/42/head, for servers
	// that do not serve commits by ID.
	HeadRef string `json:"headRef,omitempty"`
	// Intent is the pull request's title and description.
	Intent string `json:"intent,omitempty"`
	Author Author `json:"author,omitzero"`
	// Rigor is the run's choice, if it made one.
	Rigor review.Rigor `json:"rigor,omitempty"`
	// CABundle is PEM to trust for URL, and Proxy the HTTP proxy to reach it by.
	CABundle string `json:"caBundle,omitempty"`
	Proxy    string `json:"proxy,omitempty"`
}
