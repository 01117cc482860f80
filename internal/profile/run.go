package profile

import (
	"cmp"
	"slices"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// HowToNameModel is the advice of a report whose profile had no model.
const HowToNameModel = "Add one to the profile's `spec.models`."

// ForRun returns a copy of a profile with what a run may choose for itself.
func ForRun(spec *v1alpha1.ReviewProfileSpec, run *v1alpha1.ReviewRunSpec) *v1alpha1.ReviewProfileSpec {
	spec = spec.DeepCopy()
	spec.Reviewers.Mode = cmp.Or(run.Mode, spec.Reviewers.Mode)
	spec.Lanes.Specs = slices.Concat(spec.Lanes.Specs, run.Specs)
	if run.Advisory && spec.Gates.Verdict == string(review.ActionWait) {
		spec.Gates.Verdict = string(review.ActionFail)
	}
	return spec
}

// Change is what a run says of its change, before a repository or a forge adds to it.
func Change(run *v1alpha1.ReviewRunSpec) task.Change {
	change := task.Change{URL: run.URL, Base: run.Base, Head: run.Head, Rigor: review.Rigor(run.Rigor)}
	change.Author.Rejected = run.Author.Rejected
	for _, note := range run.Author.Context {
		change.Author.Notes = append(change.Author.Notes, review.Note{Path: note.Path, Text: note.Text})
	}
	for _, f := range run.Author.Findings {
		change.Author.Findings = append(change.Author.Findings, review.Claim{
			Path: f.Path, Line: int(f.Line), Quote: f.Quote, Severity: f.Severity, Category: f.Category, Title: f.Title, Body: f.Body,
		})
	}
	return change
}
