package controller

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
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
	reader client.Reader
}

func setupRepositories(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewRepository{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: concurrentRepositories}).
		Complete(&repositoryReconciler{mgr.GetClient(), mgr.GetAPIReader()})
}

// Reconcile checks the repository, what it names, and that its forge knows it.
func (r *repositoryReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var repository v1alpha1.ReviewRepository
	if err := r.client.Get(ctx, req.NamespacedName, &repository); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return reportReady(ctx, r.client, &repository, &repository.Status, r.check(ctx, &repository))
}

func (r *repositoryReconciler) check(ctx context.Context, repository *v1alpha1.ReviewRepository) error {
	if name := repository.Spec.Profile; name != "" {
		if err := get(ctx, r.client, repository.Namespace, name, &v1alpha1.ReviewProfile{}); err != nil {
			return err
		}
	}
	host, err := openRepository(ctx, credential.Secrets{Reader: r.reader, Namespace: repository.Namespace}, &repository.Spec)
	if err != nil || host == nil {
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
func openRepository(ctx context.Context, vault credential.Secrets, spec *v1alpha1.ReviewRepositorySpec) (host forge.Forge, err error) {
	if err := vault.CheckClone(ctx, spec); err != nil {
		return nil, err
	}
	token, err := vault.ForgeToken(ctx, spec)
	if err != nil {
		return nil, err
	}
	if spec.Forge == "" {
		_, err = transport.New(spec.CABundle, spec.Proxy)
	} else {
		host, err = forge.New(forge.Config{Kind: spec.Forge, URL: spec.URL, APIURL: spec.APIURL, Token: token, CABundle: spec.CABundle, Proxy: spec.Proxy})
	}
	if err != nil {
		return nil, review.Fail(reasonInvalidRepository, "%s", err)
	}
	return host, nil
}
