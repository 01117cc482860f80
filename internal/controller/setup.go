// Package controller holds a reconciler for each kind.
//
// A run's reconciler observes the run's records, Jobs and findings, asks
// review.Next what is due, acts, and writes the status once. It decides nothing
// about the review itself.
package controller

import (
	"context"
	"errors"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/series"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/telemetry"
)

// Options is what the reconcilers need beside the cluster.
type Options struct {
	Ledger  *ledger.Ledger
	Store   *store.Store
	Series  *series.Store
	Vault   *credential.Vault
	Gateway *gateway.Gateway
	Tracer  *telemetry.Tracer
	Worker  Worker
	Clock   clock.PassiveClock
	// MaxActiveRuns is the most runs that have Jobs at once.
	MaxActiveRuns int
	// MaxPerNamespace is the most of those in one namespace, or 0 for no such limit.
	MaxPerNamespace int
	// GracePeriod is how long something that a run needs may be missing.
	GracePeriod time.Duration
}

// Setup adds the four reconcilers to a manager whose cache has CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	for _, kind := range []client.Object{&batchv1.Job{}, &corev1.Pod{}, &v1alpha1.ReviewFinding{}} {
		err := mgr.GetFieldIndexer().IndexField(ctx, kind, indexRunUID, func(o client.Object) []string {
			return []string{o.GetLabels()[v1alpha1.LabelRunUID]}
		})
		if err != nil {
			return err
		}
	}
	// Indexing has asked for the other kinds. All are then in the cache before anything reads it.
	for _, kind := range []client.Object{&v1alpha1.ReviewRun{}, &v1alpha1.ReviewProfile{}, &v1alpha1.ReviewRepository{}} {
		if _, err := mgr.GetCache().GetInformer(ctx, kind); err != nil {
			return err
		}
	}
	return errors.Join(setupRuns(mgr, options), setupFindings(mgr), setupProfiles(mgr, options), setupRepositories(mgr, options.Vault))
}

const indexRunUID = "runUID"

// ofRun selects a run's objects from the cache.
func ofRun(run *v1alpha1.ReviewRun) []client.ListOption {
	return []client.ListOption{client.InNamespace(run.Namespace), client.MatchingFields{indexRunUID: string(run.UID)}}
}

// CacheOptions keeps the manager's memory independent of the cluster's size: it
// watches only Assay's own Jobs and pods, and keeps only what it reads of them.
// With namespaces, it watches only those.
func CacheOptions(namespaces ...string) (cache.Options, error) {
	ours, err := labels.NewRequirement(v1alpha1.LabelRunUID, selection.Exists, nil)
	if err != nil {
		return cache.Options{}, err
	}
	workload := cache.ByObject{Label: labels.NewSelector().Add(*ours), Transform: dropPodSpec}
	var watched map[string]cache.Config
	if len(namespaces) > 0 {
		watched = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		watched[namespace] = cache.Config{}
	}
	return cache.Options{
		DefaultNamespaces:           watched,
		DefaultTransform:            cache.TransformStripManagedFields(),
		ReaderFailOnMissingInformer: true,
		ByObject:                    map[client.Object]cache.ByObject{&batchv1.Job{}: workload, &corev1.Pod{}: workload},
	}, nil
}

func dropPodSpec(object any) (any, error) {
	switch o := object.(type) {
	case *batchv1.Job:
		o.ManagedFields, o.Spec.Template = nil, corev1.PodTemplateSpec{}
	case *corev1.Pod:
		o.ManagedFields, o.Spec = nil, corev1.PodSpec{}
	}
	return object, nil
}
