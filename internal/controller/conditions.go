package controller

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// Reasons that only a cluster gives. Package review has those of the review itself.
const (
	reasonValid     review.Reason = "Valid"
	reasonQueued    review.Reason = "Queued"
	reasonSuspended review.Reason = "Suspended"
	reasonCancelled review.Reason = "Cancelled"
	reasonRetrying  review.Reason = "Retrying"

	reasonRepositoryNotFound   review.Reason = "RepositoryNotFound"
	reasonAwaitingBuild        review.Reason = "AwaitingBuild"
	reasonNothingNew           review.Reason = "NothingNew"
	reasonPublished            review.Reason = "Published"
	reasonSuperseded           review.Reason = "Superseded"
	reasonCreateRefused        review.Reason = "CreateRefused"
	reasonPodRefused           review.Reason = "PodRefused"
	reasonUnschedulable        review.Reason = "Unschedulable"
	reasonImageUnavailable     review.Reason = "ImageUnavailable"
	reasonContainerCannotStart review.Reason = "ContainerCannotStart"
	reasonOutOfMemory          review.Reason = "OutOfMemory"
	reasonPolicyNotEnforced    review.Reason = "PolicyNotEnforced"
)

const (
	messageQueued            = "Waiting for a place among the active runs"
	messageSuspended         = "The run is suspended; unset spec.suspend to resume it"
	messagePolicyNotEnforced = "Assay's admission policies are not in force, so no decision is honoured; install them, then decide again"
)

// A run's conditions, as kstatus reads them:
//
//	            Ready    Reconciling  Stalled  Finished
//	under way   Unknown  True         -        False
//	passed      True     -            -        True
//	not passed  False    -            True     True

// progress describes a run that is under way.
func (p *pass) progress(phase v1alpha1.Phase, reason review.Reason, message string) {
	status := &p.run.Status
	status.Phase, status.Reason = cmp.Or(phase, v1alpha1.PhasePending), string(reason)
	setCondition(&status.Observation, v1alpha1.ConditionReady, metav1.ConditionUnknown, reason, message)
	setCondition(&status.Observation, v1alpha1.ConditionReconciling, metav1.ConditionTrue, reason, message)
	setCondition(&status.Observation, v1alpha1.ConditionFinished, metav1.ConditionFalse, reason, message)
}

// finish makes the run final.
func (p *pass) finish(end *review.End) {
	p.stopClocks()
	status := &p.run.Status
	status.Reason, status.Gate, status.CompletionTime = string(end.Reason), "", &metav1.Time{Time: p.now}
	message := end.Message
	if n := len(status.Decisions); n > 0 && status.Decisions[n-1].By != "" && status.Decisions[n-1].Decision == string(end.Reason) {
		message += strings.TrimSuffix(" by "+status.Decisions[n-1].By+": "+status.Decisions[n-1].Reason, ": ")
	}
	meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionReconciling)
	setCondition(&status.Observation, v1alpha1.ConditionFinished, metav1.ConditionTrue, end.Reason, message)
	if end.Passed || p.run.Spec.Advisory && end.Reason != reasonCancelled {
		status.Phase = v1alpha1.PhaseSucceeded
		setCondition(&status.Observation, v1alpha1.ConditionReady, metav1.ConditionTrue, end.Reason, message)
		return
	}
	status.Phase = v1alpha1.PhaseFailed
	setCondition(&status.Observation, v1alpha1.ConditionReady, metav1.ConditionFalse, end.Reason, message)
	setCondition(&status.Observation, v1alpha1.ConditionStalled, metav1.ConditionTrue, end.Reason, message)
}

// cancel ends the run as it stands. It reads no record, so a result that arrives
// just after is never published, and a damaged record cannot keep a run alive.
func (p *pass) cancel() {
	p.finish(&review.End{Reason: reasonCancelled, Message: "The run was cancelled"})
	status := &p.run.Status
	status.Phase = v1alpha1.PhaseCancelled
	for i := range status.Tasks {
		if t := &status.Tasks[i]; t.State == taskPending || t.State == taskRunning {
			t.State = taskCancelled
		}
	}
	if book := p.Ledger.Lookup(p.run); book != nil && status.Budget != nil {
		setUsage(status, book.Spent())
	}
}

func setCondition(o *v1alpha1.Observation, kind string, status metav1.ConditionStatus, reason review.Reason, message string) {
	meta.SetStatusCondition(&o.Conditions, metav1.Condition{
		Type: kind, Status: status, Reason: string(reason), Message: review.Clip(message, review.MaxMessage),
	})
}

// observe marks a status, and each of its conditions, as describing that generation.
func observe(o *v1alpha1.Observation, generation int64) {
	o.ObservedGeneration = generation
	for i := range o.Conditions {
		o.Conditions[i].ObservedGeneration = generation
	}
}
