package controller

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// Secrets and forges are not watched, so readiness is checked again now and then.
const (
	recheckReady       = 10 * time.Minute
	recheckNotReady    = 2 * time.Second
	recheckNotReadyMax = 2 * time.Minute
)

// reportReady writes the outcome of a check as the Ready condition, if it changed.
// An error that is not a review.Failure says nothing of the object, and is retried.
func reportReady(ctx context.Context, c client.Client, object client.Object, status *v1alpha1.Observation, outcome error) (ctrl.Result, error) {
	before, recheck := status.DeepCopy(), recheckReady
	failure, known := errors.AsType[*review.Failure](outcome)
	switch {
	case outcome == nil:
		setCondition(status, v1alpha1.ConditionReady, metav1.ConditionTrue, reasonValid, "Ready for runs")
	case known:
		setCondition(status, v1alpha1.ConditionReady, metav1.ConditionFalse, failure.Reason, failure.Message)
		broken := time.Since(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).LastTransitionTime.Time)
		recheck = min(max(broken/8, recheckNotReady), recheckNotReadyMax)
	default:
		return ctrl.Result{}, outcome
	}
	observe(status, object.GetGeneration())
	if equality.Semantic.DeepEqual(before, status) {
		return ctrl.Result{RequeueAfter: recheck}, nil
	}
	return requeueAfter(recheck, client.IgnoreNotFound(c.Status().Update(ctx, object)))
}
