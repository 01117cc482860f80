package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles,verbs=get;list;watch
// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles/status,verbs=update

// profileReconciler says whether runs can use a profile. It calls no model.
type profileReconciler struct {
	client client.Client
	reader client.Reader
}

func setupProfiles(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewProfile{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(&profileReconciler{mgr.GetClient(), mgr.GetAPIReader()})
}

// Reconcile checks the profile and its Secrets.
func (r *profileReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var profile v1alpha1.ReviewProfile
	if err := r.client.Get(ctx, req.NamespacedName, &profile); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_, err := credential.Secrets{Reader: r.reader, Namespace: profile.Namespace}.Endpoints(ctx, &profile.Spec)
	return reportReady(ctx, r.client, &profile, &profile.Status, err)
}
