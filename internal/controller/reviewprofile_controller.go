package controller

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles,verbs=get;list;watch
// +kubebuilder:rbac:groups=assay.dev,resources=reviewprofiles/status,verbs=update;patch

// profileReconciler says whether runs can use a profile.
type profileReconciler struct {
	client client.Client
	Options
}

func setupProfiles(mgr ctrl.Manager, options Options) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewProfile{}, builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}))).
		WithOptions(controller.Options{MaxConcurrentReconciles: concurrentRepositories}).
		Complete(&profileReconciler{mgr.GetClient(), options})
}

// Reconcile checks the profile and its Secrets. It calls a model only when asked to, since that costs money.
func (r *profileReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var found v1alpha1.ReviewProfile
	if err := r.client.Get(ctx, req.NamespacedName, &found); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if asked := review.Clip(found.Annotations[v1alpha1.AnnotationProbe], maxToken); asked != "" && asked != found.Status.Probed {
		before := found.DeepCopy()
		found.Status.Probed = asked
		setCondition(&found.Status.Observation, v1alpha1.ConditionModelsAnswer, metav1.ConditionTrue, reasonValid, "Every model answered")
		if err := r.probe(ctx, &found); err != nil {
			setCondition(&found.Status.Observation, v1alpha1.ConditionModelsAnswer, metav1.ConditionFalse, review.AsFailure(err).Reason, err.Error())
		}
		// A patch cannot conflict with a debit, which would have the question paid for again.
		if err := r.client.Status().Patch(ctx, &found, client.MergeFrom(before)); err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err)
		}
	}
	return reportReady(ctx, r.client, &found, &found.Status.Observation, checkProfile(ctx, r.Vault.In(found.Namespace), &found.Spec))
}

const probeTimeout = 30 * time.Second

func (r *profileReconciler) probe(ctx context.Context, found *v1alpha1.ReviewProfile) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	endpoints, err := r.Vault.In(found.Namespace).Endpoints(ctx, &found.Spec)
	if err != nil {
		return err
	}
	return r.Gateway.Probe(ctx, found.Namespace, endpoints)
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
