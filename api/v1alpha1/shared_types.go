package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Labels on what a run creates.
const (
	// LabelRun holds the run's name. One longer than 63 characters is cut and
	// ends in a hash.
	LabelRun = "assay.dev/run"
	// LabelRunUID holds the run's UID, which tells it from an earlier run of that name.
	LabelRunUID = "assay.dev/run-uid"
	// LabelTask holds a Job's kind of task: prepare, group, review, lint, agent,
	// consumers, spec or follow-up.
	LabelTask = "assay.dev/task"
	// LabelTaskName holds the task's name, such as review-2.
	LabelTaskName = "assay.dev/task-name"
)

// Annotations that decide a gate. The gate's name follows the prefix, and the
// value is the name of the user who decides.
const (
	ApprovePrefix = "approve.assay.dev/"
	RejectPrefix  = "reject.assay.dev/"
)

// Annotations that ask the manager for something. Each new value asks once more.
const (
	// AnnotationRetry starts over a run that failed without a verdict.
	AnnotationRetry = "assay.dev/retry"
	// AnnotationProbe puts a very short question to each of a profile's models.
	AnnotationProbe = "assay.dev/probe"
)

// AnnotationReason may accompany a decision, and is recorded with it.
const AnnotationReason = "assay.dev/reason"

// Text is the value of a label or an annotation.
// +kubebuilder:validation:MaxLength=1024
type Text string

// Types of condition.
const (
	// ConditionReady is True for a run that succeeded, and for a profile or a
	// repository that runs can use.
	ConditionReady = "Ready"
	// ConditionReconciling is True until a run finishes.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is True for a run that failed or was cancelled.
	ConditionStalled = "Stalled"
	// ConditionFinished is True once a run is final, however it ended.
	ConditionFinished = "Finished"
	// ConditionApprovalsEnforced is False while the admission policy is not in
	// force, so that approvals and triage are not honoured.
	ConditionApprovalsEnforced = "ApprovalsEnforced"
	// ConditionPublished is False while the forge or the webhook does not have a run's latest news.
	ConditionPublished = "Published"
	// ConditionTriggering is False while a repository's forge cannot be polled.
	ConditionTriggering = "Triggering"
	// ConditionModelsAnswer says how a profile's last probe went.
	ConditionModelsAnswer = "ModelsAnswer"
)

// DefaultProfile is the profile of a run that names none.
const DefaultProfile = "default"

// SecretReference names a Secret in the same namespace.
type SecretReference struct {
	// name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// Observation is the part of a status that every kind has.
type Observation struct {
	// observedGeneration is the generation that the status describes. It is -1
	// until the controller has seen the object.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions say whether the object is Ready and, if not, why.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
