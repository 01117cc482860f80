package controller

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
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

func honouredTriage(finding *v1alpha1.ReviewFinding) review.Triage {
	t := finding.HonouredTriage()
	if t == nil {
		return review.Triage{}
	}
	return review.Triage{State: review.FindingState(t.State), By: t.By, Reason: secrets.Mask(t.Reason)}
}

// writeFindings makes the run's ReviewFindings those of the gravest findings. They
// only mirror the records, so one that is deleted comes back, open.
func (p *pass) writeFindings(ctx context.Context, findings []review.Judged, placements map[string]review.Placement) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(concurrentWrites)
	wanted := map[string]bool{}
	for i := range findings[:min(len(findings), v1alpha1.MaxFindingObjects)] {
		f := &findings[i]
		wanted[f.ID] = true
		writes.Go(func() error { return p.writeFinding(ctx, f, placements[f.ID]) })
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

func (p *pass) writeFinding(ctx context.Context, f *review.Judged, placement review.Placement) (err error) {
	object := p.findings[f.ID]
	// A stale finding that a reviewer finds again gets a place, and a spec cannot change.
	if object != nil && (object.Spec.StartLine != count(f.StartLine) || object.Spec.Title != f.Title) {
		if err := client.IgnoreNotFound(p.client.Delete(ctx, object, client.Preconditions{UID: &object.UID})); err != nil {
			return err
		}
		object = nil
	}
	if object == nil {
		if object, err = p.createFinding(ctx, f); err != nil {
			return err
		}
	}
	status := findingStatus(object, f, placement)
	if equality.Semantic.DeepEqual(status, object.Status) {
		return nil
	}
	object = object.DeepCopy()
	object.Status = status
	return p.client.Status().Update(ctx, object)
}

func (p *pass) createFinding(ctx context.Context, f *review.Judged) (*v1alpha1.ReviewFinding, error) {
	object := &v1alpha1.ReviewFinding{ObjectMeta: owned.Meta(p.run, f.ID), Spec: findingSpec(p.run.Name, &f.Finding, p.state.Plan().Rigor)}
	err := p.client.Create(ctx, object)
	if apierrors.IsAlreadyExists(err) {
		key := client.ObjectKeyFromObject(object)
		object = &v1alpha1.ReviewFinding{}
		if err = p.reader.Get(ctx, key, object); err == nil && !owned.Is(object, p.run, f.ID) {
			err = fmt.Errorf("ReviewFinding %s does not belong to this run; delete it", key.Name)
		}
	}
	return object, err
}
