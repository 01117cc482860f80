package controller

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// maxNote is the API server's limit on an event's note, in bytes.
const maxNote = 1024

// announce emits an event for each decision, and for a new reason.
func (p *pass) announce(before *v1alpha1.ReviewRunStatus) {
	status := &p.run.Status
	for _, d := range status.Decisions[len(before.Decisions):] {
		// The gate in the reason keeps two decisions from being folded into one event.
		if d.By != "" {
			p.event(corev1.EventTypeNormal, strings.TrimSuffix(string(gateReasons[review.Gate(d.Gate)]), "Open")+d.Decision, d.Decision+" by "+d.By)
		}
	}
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || status.Reason == before.Reason && status.Phase == before.Phase {
		return
	}
	kind := corev1.EventTypeWarning
	if expected(status) {
		kind = corev1.EventTypeNormal
	}
	p.event(kind, status.Reason, ready.Message)
}

// expected reports whether the run's reason is part of a review that goes well.
func expected(status *v1alpha1.ReviewRunStatus) bool {
	switch review.Reason(status.Reason) {
	case review.Reason(status.Phase), gateReasons[review.Gate(status.Gate)], reasonQueued, reasonSuspended:
		return true
	default:
		return status.Phase == v1alpha1.PhaseSucceeded
	}
}

func (p *pass) event(kind, reason, note string) {
	p.recorder.Eventf(p.run, nil, kind, reason, "Review", "%s", strings.ToValidUTF8(note[:min(len(note), maxNote)], ""))
}
