package controller

import (
	"cmp"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

func findingSpec(run string, f *review.Finding, rigor review.Rigor) v1alpha1.ReviewFindingSpec {
	spec := v1alpha1.ReviewFindingSpec{
		Run: run, ID: f.ID, Fingerprint: f.Fingerprint,
		Path: review.Clip(f.Path, maxPath), Side: string(f.Side), StartLine: count(f.StartLine), EndLine: count(f.EndLine),
		Declaration: f.Declaration, Quote: f.Quote,
		Severity: string(f.Severity), Category: string(f.Category), Source: f.Source, Rule: f.Rule, Origin: string(f.Origin), Scale: f.Scale,
		Title: f.Title, Body: f.Body, Replacement: f.Replacement,
		Trigger: string(f.Trigger), Blocking: f.Blocking, Decisive: f.Decisive(), Deferred: rigor.Defers(f),
	}
	if b := f.Basis; b.Kind != "" {
		spec.Basis = &v1alpha1.Basis{Kind: string(b.Kind), Name: b.Name, Revision: b.Revision}
	}
	if q := f.Spec; q.Type != "" {
		spec.Specification = &v1alpha1.SpecQuote{Type: string(q.Type), Path: review.Clip(q.Path, maxPath), Line: count(q.Line), Quote: q.Quote}
	}
	return spec
}

// findingStatus is what the run knows of a finding. Its triage is the finding's own reconciler's to judge.
func findingStatus(object *v1alpha1.ReviewFinding, f *review.Judged, placement review.Placement) v1alpha1.ReviewFindingStatus {
	status := *object.Status.DeepCopy()
	if status.State == "" {
		// This status is that of the finding as created. Any triage since is a later generation.
		status.ObservedGeneration = 1
	}
	status.State, status.Corroborated, status.Carried, status.Stale = string(f.State), f.Corroborated(), f.Carried, f.Stale
	status.Opinions, status.Notes = nil, nil
	if v := f.Verification; v != nil {
		status.Verification = &v1alpha1.Verification{Outcome: string(v.Outcome), Reason: v.Reason, Path: review.Clip(v.Path, maxPath), Quote: v.Quote}
	}
	for _, o := range f.Opinions {
		status.Opinions = append(status.Opinions, v1alpha1.Opinion{
			Source: o.Source, Severity: cmp.Or(o.Scale, string(o.Severity)), Path: review.Clip(o.Path, maxPath), Line: count(o.Line), Title: o.Title, Body: o.Body,
		})
	}
	for _, note := range f.Notes[:min(len(f.Notes), v1alpha1.MaxNotes)] {
		status.Notes = append(status.Notes, clip(note.Text))
	}
	if t := f.Triage; object.Spec.Triage == nil && t.State != "" {
		status.Inherited = &v1alpha1.Triage{State: string(t.State), By: t.By, Reason: clip(t.Reason)}
	}
	if placement.Place != "" {
		status.Placement = &v1alpha1.Placement{Place: string(placement.Place), Reason: string(placement.Reason), URL: review.Clip(placement.URL, maxPath)}
	}
	return status
}
