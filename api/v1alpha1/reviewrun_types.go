package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReviewRun is one review of one change. Apply it, and read the verdict from its
// status and the details from its ReviewFindings.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rrun,categories=assay
// +kubebuilder:selectablefield:JSONPath=`.spec.repository`
// +kubebuilder:selectablefield:JSONPath=`.spec.pullRequest`
// +kubebuilder:selectablefield:JSONPath=`.status.phase`
// +kubebuilder:selectablefield:JSONPath=`.status.verdict`
// +kubebuilder:selectablefield:JSONPath=`.status.gate`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Verdict",type=string,JSONPath=`.status.verdict`
// +kubebuilder:printcolumn:name="Open",type=integer,JSONPath=`.status.findings.open`,description="Open findings"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Gate",type=string,JSONPath=`.status.gate`,priority=1
// +kubebuilder:printcolumn:name="Files",type=integer,JSONPath=`.status.coverage.files`,priority=1
// +kubebuilder:printcolumn:name="Tokens",type=integer,JSONPath=`.status.budget.spent`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ReviewRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec names the change. It is immutable, but for suspend and cancel.
	Spec ReviewRunSpec `json:"spec"`

	// status is the run's progress and result.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ReviewRunStatus `json:"status,omitzero"`
}

// ReviewRunSpec names a change in one of four ways: repository and pullRequest; repository and branch;
// repository, base and head; or url, base and head.
//
// +kubebuilder:validation:XValidation:rule="has(self.repository) != has(self.url)",message="set either repository or url"
// +kubebuilder:validation:XValidation:rule="has(self.pullRequest) || has(self.branch) ? has(self.pullRequest) != has(self.branch) && !has(self.base) && !has(self.head) : has(self.base) && has(self.head)",message="set either pullRequest, or both base and head, or branch"
// +kubebuilder:validation:XValidation:rule="!has(self.branch) || has(self.repository)",message="branch needs repository: a ReviewRepository that watches it"
// +kubebuilder:validation:XValidation:rule="self.?advisory.orValue(false) == oldSelf.?advisory.orValue(false) && (has(self.branch) ? has(oldSelf.branch) && self.branch == oldSelf.branch : !has(oldSelf.branch)) && (has(self.trigger) ? has(oldSelf.trigger) && self.trigger == oldSelf.trigger : !has(oldSelf.trigger))",message="spec is immutable but for suspend and cancel; create another ReviewRun"
// +kubebuilder:validation:XValidation:rule="!has(self.pullRequest) || has(self.repository)",message="pullRequest needs repository: a ReviewRepository that names its forge"
// +kubebuilder:validation:XValidation:rule="(has(self.repository) ? has(oldSelf.repository) && self.repository == oldSelf.repository : !has(oldSelf.repository)) && (has(self.url) ? has(oldSelf.url) && self.url == oldSelf.url : !has(oldSelf.url)) && (has(self.pullRequest) ? has(oldSelf.pullRequest) && self.pullRequest == oldSelf.pullRequest : !has(oldSelf.pullRequest)) && (has(self.base) ? has(oldSelf.base) && self.base == oldSelf.base : !has(oldSelf.base)) && (has(self.head) ? has(oldSelf.head) && self.head == oldSelf.head : !has(oldSelf.head)) && (has(self.profile) ? has(oldSelf.profile) && self.profile == oldSelf.profile : !has(oldSelf.profile)) && (has(self.rigor) ? has(oldSelf.rigor) && self.rigor == oldSelf.rigor : !has(oldSelf.rigor)) && (has(self.mode) ? has(oldSelf.mode) && self.mode == oldSelf.mode : !has(oldSelf.mode)) && (has(self.specs) ? has(oldSelf.specs) && self.specs == oldSelf.specs : !has(oldSelf.specs)) && (has(self.author) ? has(oldSelf.author) && self.author == oldSelf.author : !has(oldSelf.author))",message="spec is immutable but for suspend and cancel; create another ReviewRun"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?cancel.orValue(false) || self.?cancel.orValue(false)",message="cancel is final; create another ReviewRun"
type ReviewRunSpec struct {
	// repository names a ReviewRepository in this namespace.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Repository string `json:"repository,omitempty"`

	// url is a public repository, fetched without credentials.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^-/@ ][^/@ ]*/[^ ?#]+$')",message="must be an http or https URL of a repository, without credentials; for a private one, use a ReviewRepository"
	// +optional
	URL string `json:"url,omitempty"`

	// pullRequest is the number of a pull or merge request. The forge gives its base,
	// head and description.
	// +kubebuilder:validation:Minimum=1
	// +optional
	PullRequest int64 `json:"pullRequest,omitempty"`

	// branch is a watched branch. What it has gained since its last commit that passed is reviewed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Branch string `json:"branch,omitempty"`

	// base is the branch, tag or commit that the change is meant for. The rules come
	// from it.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[^-+[:space:][:cntrl:]~^:?*][^[:space:][:cntrl:]~^:?*]*$') && !self.contains('..')",message="must be a branch, a tag, a full ref or a full commit ID"
	// +optional
	Base string `json:"base,omitempty"`

	// head is the branch, tag or commit to review. Only what it adds since its merge
	// base with base is reviewed.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[^-+[:space:][:cntrl:]~^:?*][^[:space:][:cntrl:]~^:?*]*$') && !self.contains('..')",message="must be a branch, a tag, a full ref or a full commit ID"
	// +optional
	Head string `json:"head,omitempty"`

	// profile names a ReviewProfile in this namespace. Unset, it is the repository's,
	// or else "default".
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Profile string `json:"profile,omitempty"`

	// rigor says which findings are deferred; it never changes the verdict. Production
	// defers none, Prototype defers conventions, and PoC also defers Suggestions and
	// Nitpicks. Unset, it is that of the repository's rules, or else Production.
	// +kubebuilder:validation:Enum=Production;Prototype;PoC
	// +optional
	Rigor string `json:"rigor,omitempty"`

	// mode overrides the profile's reviewers.mode.
	// +kubebuilder:validation:Enum=Single;Isolated
	// +optional
	Mode string `json:"mode,omitempty"`

	// specs are globs of specifications in the repository to hold the change against,
	// beside the profile's.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Specs []string `json:"specs,omitempty"`

	// author is what the author of the change tells the review.
	// +optional
	Author Author `json:"author,omitzero"`

	// trigger says what made the manager create the run. Such a run is cancelled when
	// another takes its place, and pruned in time, so do not set it by hand.
	// +optional
	Trigger *RunTrigger `json:"trigger,omitempty"`

	// advisory makes the run succeed whatever comes of it, without waiting at the verdict gate,
	// so that it never stops a pipeline. Its verdict and a pull request's status stay true.
	// +optional
	Advisory bool `json:"advisory,omitempty"`

	// suspend starts no new Jobs and stops the run's clocks. Running Jobs finish.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// cancel stops the run and its Jobs. It cannot be undone.
	// +optional
	Cancel bool `json:"cancel,omitempty"`
}

// RunTrigger is what started a run.
type RunTrigger struct {
	// event is what happened.
	// +kubebuilder:validation:Enum=PullRequest;Push;Command
	Event string `json:"event"`

	// head is the commit that the forge showed then.
	// +kubebuilder:validation:MaxLength=64
	Head string `json:"head"`

	// by is who gave the command.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	By string `json:"by,omitempty"`
}

// ReviewRunList is a list of ReviewRun.
//
// +kubebuilder:object:root=true
type ReviewRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewRun `json:"items"`
}
