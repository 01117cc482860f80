package controller

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

// forgery is a patch that the named admission policy must refuse.
type forgery struct{ policy, patch string }

var (
	forgedApproval = forgery{"approvals.assay.dev", `{"metadata":{"annotations":{"` + v1alpha1.ApprovePrefix + `probe":"nobody"}}}`}
	forgedTriage   = forgery{"triage.assay.dev", `{"spec":{"triage":{"state":"Dismissed","by":"nobody"}}}`}
)

// policyRefuses tries a forgery as a dry run. That shows whether the policy guards
// this object now, which reading the policy and its binding could not.
func policyRefuses(ctx context.Context, c client.Client, object client.Object, f forgery) (bool, error) {
	scratch, _ := object.DeepCopyObject().(client.Object)
	err := c.Patch(ctx, scratch, client.RawPatch(types.MergePatchType, []byte(f.patch)), client.DryRunAll)
	switch {
	case err == nil:
		return false, nil
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), f.policy):
		return true, nil
	}
	return false, fmt.Errorf("checking that the policy %s is in force: %w", f.policy, err)
}

func setEnforced(o *v1alpha1.Observation, enforced bool) {
	if enforced {
		setCondition(o, v1alpha1.ConditionApprovalsEnforced, metav1.ConditionTrue, "PolicyEnforced", "The admission policy checks who decides")
	} else {
		setCondition(o, v1alpha1.ConditionApprovalsEnforced, metav1.ConditionFalse, reasonPolicyNotEnforced, messagePolicyNotEnforced)
	}
}
