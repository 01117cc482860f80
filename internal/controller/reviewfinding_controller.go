package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// findingReconciler turns a finding's triage into its state, which the run reads.
type findingReconciler struct{ client client.Client }

func setupFindings(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.ReviewFinding{}).Complete(&findingReconciler{mgr.GetClient()})
}

// Reconcile judges each generation once. So triage that was set while the policy
// was not in force does not count when it comes back.
func (r *findingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var finding v1alpha1.ReviewFinding
	if err := r.client.Get(ctx, req.NamespacedName, &finding); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	// Until its run has given it a first state, the finding is still being written.
	if finding.Status.State == "" || finding.Status.ObservedGeneration == finding.Generation {
		return ctrl.Result{}, nil
	}
	if err := r.applyTriage(ctx, &finding); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	observe(&finding.Status.Observation, finding.Generation)
	return requeueAfter(0, client.IgnoreNotFound(r.client.Status().Update(ctx, &finding)))
}

func (r *findingReconciler) applyTriage(ctx context.Context, finding *v1alpha1.ReviewFinding) error {
	status, triage := &finding.Status, finding.Spec.Triage
	if status.State == string(review.StateRefuted) || status.State == string(review.StateFixed) {
		return nil
	}
	if status.State = string(review.StateOpen); status.Inherited != nil {
		status.State = status.Inherited.State
	}
	meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionApprovalsEnforced)
	if triage == nil {
		return nil
	}
	if finding.Spec.Decisive {
		enforced, err := policyRefuses(ctx, r.client, finding, forgedTriage)
		setEnforced(&status.Observation, enforced)
		if !enforced {
			return err
		}
	}
	status.State = triage.State
	return nil
}
