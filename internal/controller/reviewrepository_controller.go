package controller

import (
	"context"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewrepositories,verbs=get;list;watch
// +kubebuilder:rbac:groups=assay.dev,resources=reviewrepositories/status,verbs=update

const (
	// forgeTimeout bounds the time for which a slow forge holds a reconciler.
	forgeTimeout           = 10 * time.Second
	concurrentRepositories = 4
)

// repositoryReconciler says whether runs can use a repository.
type repositoryReconciler struct {
	client client.Client
	vault  *credential.Vault
}

func setupRepositories(mgr ctrl.Manager, vault *credential.Vault) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewRepository{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: concurrentRepositories}).
		Complete(&repositoryReconciler{mgr.GetClient(), vault})
}

// Reconcile checks the repository, what it names, and that its forge knows it.
func (r *repositoryReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var repository v1alpha1.ReviewRepository
	if err := r.client.Get(ctx, req.NamespacedName, &repository); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return reportReady(ctx, r.client, &repository, &repository.Status.Observation, r.check(ctx, &repository))
}

func (r *repositoryReconciler) check(ctx context.Context, repository *v1alpha1.ReviewRepository) error {
	if name := repository.Spec.Profile; name != "" {
		if _, err := r.vault.Profile(ctx, r.client, repository.Namespace, name); err != nil {
			return err
		}
	}
	vault := r.vault.In(repository.Namespace)
	if err := checkDeliveries(ctx, vault, &repository.Spec); err != nil {
		return err
	}
	host, err := openRepository(ctx, vault, &repository.Spec)
	if err != nil || host == nil || repository.Spec.IsPattern() {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, forgeTimeout)
	defer cancel()
	if err := host.Probe(ctx); err != nil {
		return review.AsFailure(err)
	}
	return nil
}

// openRepository checks a repository without calling out. It returns the forge,
// or nil if the repository names none.
func openRepository(ctx context.Context, vault credential.Secrets, spec *v1alpha1.ReviewRepositorySpec) (forge.Forge, error) {
	if err := vault.CheckClone(ctx, spec); err != nil {
		return nil, err
	}
	return vault.Forge(ctx, spec)
}

// checkDeliveries checks what the triggers and the outgoing webhook need.
func checkDeliveries(ctx context.Context, vault credential.Secrets, spec *v1alpha1.ReviewRepositorySpec) error {
	if _, err := vault.Value(ctx, spec.Publish.WebhookSecretRef, keyWebhookURL); err != nil || spec.Triggers == nil {
		return err
	}
	for _, glob := range slices.Concat(spec.Triggers.Branches, spec.Triggers.Filters.BaseBranches, spec.Triggers.Filters.Paths) {
		if !doublestar.ValidatePattern(glob) {
			return review.Fail(credential.InvalidRepository, "spec.triggers: %q is not a glob", glob)
		}
	}
	_, err := vault.Value(ctx, spec.Triggers.WebhookSecretRef, credential.KeyWebhookSecret)
	return err
}
