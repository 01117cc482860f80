package controller

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewfindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=assay.dev,resources=reviewfindings/status,verbs=update

const (
	concurrentWrites = 8
	maxPath          = 4096
)

func (p *pass) observeFindings(ctx context.Context, from client.Reader, selection ...client.ListOption) error {
	var list v1alpha1.ReviewFindingList
	if err := from.List(ctx, &list, selection...); err != nil {
		return err
	}
	p.findings = map[string]*v1alpha1.ReviewFinding{}
	for i := range list.Items {
		if finding := &list.Items[i]; owned.Is(finding, p.run, finding.Spec.ID) {
			p.findings[finding.Spec.ID] = finding
		}
	}
	return nil
}

// triageOf reads the status, which only the manager writes, and never the spec.
func triageOf(findings map[string]*v1alpha1.ReviewFinding) map[string]review.FindingState {
	triage := map[string]review.FindingState{}
	for id, finding := range findings {
		state := review.FindingState(finding.Status.State)
		if finding.Status.ObservedGeneration == finding.Generation && (state == review.StateResolved || state == review.StateDismissed) {
			triage[id] = state
		}
	}
	return triage
}

// writeFindings makes the run's ReviewFindings those of the gravest findings. They
// only mirror the records, so one that is deleted comes back, open.
func (p *pass) writeFindings(ctx context.Context, findings []review.Judged) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(concurrentWrites)
	wanted := map[string]bool{}
	for i := range findings[:min(len(findings), v1alpha1.MaxFindingObjects)] {
		f := &findings[i].Finding
		wanted[f.ID] = true
		if existing := p.findings[f.ID]; existing == nil || existing.Status.State == "" {
			writes.Go(func() error { return p.writeFinding(ctx, f) })
		}
	}
	for id, displaced := range p.findings {
		if !wanted[id] {
			writes.Go(func() error { return client.IgnoreNotFound(p.client.Delete(ctx, displaced)) })
		}
	}
	if err := writes.Wait(); err != nil {
		return fmt.Errorf("writing the findings: %w", err)
	}
	return nil
}

func (p *pass) writeFinding(ctx context.Context, f *review.Finding) error {
	object := &v1alpha1.ReviewFinding{ObjectMeta: owned.Meta(p.run, f.ID), Spec: findingSpec(p.run.Name, f, p.state.Plan().Rigor)}
	err := p.client.Create(ctx, object)
	if apierrors.IsAlreadyExists(err) {
		key := client.ObjectKeyFromObject(object)
		object = &v1alpha1.ReviewFinding{}
		if err = p.reader.Get(ctx, key, object); err == nil && !owned.Is(object, p.run, f.ID) {
			err = fmt.Errorf("ReviewFinding %s does not belong to this run; delete it", key.Name)
		}
	}
	if err != nil || object.Status.State != "" {
		return err
	}
	// This status is that of the finding as created. Any triage since is a later generation.
	object.Status.ObservedGeneration, object.Status.State = 1, string(review.StateOpen)
	if f.Refuted() {
		object.Status.State = string(review.StateRefuted)
	}
	if v := f.Verification; v != nil {
		object.Status.Verification = &v1alpha1.Verification{Outcome: string(v.Outcome), Reason: v.Reason, Path: review.Clip(v.Path, maxPath), Quote: v.Quote}
	}
	return p.client.Status().Update(ctx, object)
}

func findingSpec(run string, f *review.Finding, rigor review.Rigor) v1alpha1.ReviewFindingSpec {
	return v1alpha1.ReviewFindingSpec{
		Run: run, ID: f.ID, Fingerprint: f.Fingerprint,
		Path: review.Clip(f.Path, maxPath), Side: string(f.Side), StartLine: count(f.StartLine), EndLine: count(f.EndLine),
		Declaration: f.Declaration, Quote: f.Quote,
		Severity: string(f.Severity), Category: string(f.Category), Source: f.Source, Rule: f.Rule,
		Title: f.Title, Body: f.Body, Replacement: f.Replacement,
		Trigger: string(f.Trigger), Blocking: f.Blocking, Decisive: f.Decisive(), Deferred: rigor.Defers(f),
	}
}
