package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles,verbs=get;list;watch
// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles/status,verbs=update

// profileReconciler says whether runs can use a profile.
type profileReconciler struct {
	client client.Client
	vault  *credential.Vault
}

func setupProfiles(mgr ctrl.Manager, options Options) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewProfile{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(&profileReconciler{mgr.GetClient(), options.Vault})
}

// Reconcile checks the profile and its Secrets. It calls no model, since that costs money.
func (r *profileReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var found v1alpha1.ReviewProfile
	if err := r.client.Get(ctx, req.NamespacedName, &found); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return reportReady(ctx, r.client, &found, &found.Status, checkProfile(ctx, r.vault.In(found.Namespace), &found.Spec))
}

func checkProfile(ctx context.Context, vault credential.Secrets, spec *v1alpha1.ReviewProfileSpec) error {
	settings, _, err := profile.Resolve(spec)
	if err != nil {
		return review.Fail(credential.InvalidProfile, "%s", err)
	}
	for i := range settings.Programs {
		if program := &settings.Programs[i]; program.Image == "" {
			return review.Fail(credential.InvalidProfile, "the linter or agent %s needs an image to run in a cluster", program.Name)
		}
	}
	if _, err := vault.Endpoints(ctx, spec); err != nil {
		return err
	}
	_, err = vault.Knowledge(ctx, spec)
	return err
}
