package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ReviewFinding is one thing that a check or a model found. Its run creates and
// owns it. People change only spec.triage; deleting a finding does not clear it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rfind,categories=assay
// +kubebuilder:selectablefield:JSONPath=`.spec.run`
// +kubebuilder:selectablefield:JSONPath=`.spec.severity`
// +kubebuilder:selectablefield:JSONPath=`.spec.category`
// +kubebuilder:selectablefield:JSONPath=`.spec.source`
// +kubebuilder:selectablefield:JSONPath=`.spec.path`
// +kubebuilder:selectablefield:JSONPath=`.spec.decisive`
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Severity",type=string,JSONPath=`.spec.severity`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Path",type=string,JSONPath=`.spec.path`
// +kubebuilder:printcolumn:name="Line",type=integer,JSONPath=`.spec.startLine`
// +kubebuilder:printcolumn:name="Title",type=string,JSONPath=`.spec.title`
// +kubebuilder:printcolumn:name="Source",type=string,JSONPath=`.spec.source`,priority=1
// +kubebuilder:printcolumn:name="Verification",type=string,JSONPath=`.status.verification.outcome`,priority=1
// +kubebuilder:printcolumn:name="Run",type=string,JSONPath=`.spec.run`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`,priority=1
type ReviewFinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what was found. It is immutable, but for triage.
	Spec ReviewFindingSpec `json:"spec"`

	// status is the finding's verification and state.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ReviewFindingStatus `json:"status,omitzero"`
}

// ReviewFindingSpec is what was found.
//
// +kubebuilder:validation:XValidation:rule="self.run == oldSelf.run && self.id == oldSelf.id && self.fingerprint == oldSelf.fingerprint && self.path == oldSelf.path && self.side == oldSelf.side && self.startLine == oldSelf.startLine && self.endLine == oldSelf.endLine && (has(self.declaration) ? has(oldSelf.declaration) && self.declaration == oldSelf.declaration : !has(oldSelf.declaration)) && (has(self.quote) ? has(oldSelf.quote) && self.quote == oldSelf.quote : !has(oldSelf.quote)) && self.severity == oldSelf.severity && self.category == oldSelf.category && self.source == oldSelf.source && (has(self.rule) ? has(oldSelf.rule) && self.rule == oldSelf.rule : !has(oldSelf.rule)) && self.title == oldSelf.title && self.body == oldSelf.body && (has(self.replacement) ? has(oldSelf.replacement) && self.replacement == oldSelf.replacement : !has(oldSelf.replacement)) && (has(self.trigger) ? has(oldSelf.trigger) && self.trigger == oldSelf.trigger : !has(oldSelf.trigger)) && (has(self.blocking) ? has(oldSelf.blocking) && self.blocking == oldSelf.blocking : !has(oldSelf.blocking)) && self.decisive == oldSelf.decisive && (has(self.deferred) ? has(oldSelf.deferred) && self.deferred == oldSelf.deferred : !has(oldSelf.deferred))",message="spec is immutable but for triage"
type ReviewFindingSpec struct {
	// run is the name of the ReviewRun that found it.
	// +kubebuilder:validation:MaxLength=253
	Run string `json:"run"`

	// id identifies the finding within its run, as in the output of `assay review`.
	// +kubebuilder:validation:MaxLength=64
	ID string `json:"id"`

	// fingerprint comes from the path, the enclosing declaration and the quoted code,
	// so it outlasts moved lines and new wording.
	// +kubebuilder:validation:MaxLength=64
	Fingerprint string `json:"fingerprint"`

	// path is the file, relative to the repository's root.
	// +kubebuilder:validation:MaxLength=4096
	Path string `json:"path"`

	// side is Head, or Base if the lines are ones that the change removes.
	// +kubebuilder:validation:Enum=Head;Base
	Side string `json:"side"`

	// startLine is the first quoted line. It is 0 for a finding about the whole file.
	// +kubebuilder:validation:Minimum=0
	StartLine int32 `json:"startLine"`

	// endLine is the last quoted line.
	// +kubebuilder:validation:Minimum=0
	EndLine int32 `json:"endLine"`

	// declaration names the function or type around the lines, if one is known.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Declaration string `json:"declaration,omitempty"`

	// quote is the code at those lines in the pinned commit, with secrets masked.
	// +kubebuilder:validation:MaxLength=2000
	// +optional
	Quote string `json:"quote,omitempty"`

	// severity says how much it matters.
	// +kubebuilder:validation:Enum=Critical;Warning;Suggestion;Nitpick
	Severity string `json:"severity"`

	// category says what it is about.
	// +kubebuilder:validation:Enum=Correctness;Security;Performance;Testing;Maintainability;Convention;Documentation
	Category string `json:"category"`

	// source is who found it: reviewer, or a check such as syntax or secrets.
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`

	// rule is the rule of the check that found it.
	// +kubebuilder:validation:MaxLength=120
	// +optional
	Rule string `json:"rule,omitempty"`

	// title states the problem in a line.
	// +kubebuilder:validation:MaxLength=120
	Title string `json:"title"`

	// body says what goes wrong, and what to do.
	// +kubebuilder:validation:MaxLength=4000
	Body string `json:"body"`

	// replacement is code to put in place of the quoted lines. Empty text deletes them.
	// +kubebuilder:validation:MaxLength=4000
	// +optional
	Replacement *string `json:"replacement,omitempty"`

	// trigger names the kind of change, if it is one that always needs a person.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Trigger string `json:"trigger,omitempty"`

	// blocking is true if the verdict is Blocked while the finding is open.
	// +optional
	Blocking bool `json:"blocking,omitempty"`

	// decisive is true if the change is not MergeReady while the finding is open. Its
	// triage then needs the verb approve on the run.
	Decisive bool `json:"decisive"`

	// deferred is true if the run's rigor puts the finding off until later.
	// +optional
	Deferred bool `json:"deferred,omitempty"`

	// triage is a person's judgement. It recomputes the verdict of a run that has not
	// finished. Remove it to reopen the finding.
	// +optional
	Triage *Triage `json:"triage,omitempty"`
}

// Triage is a person's judgement of a finding.
type Triage struct {
	// state is Resolved if the finding was dealt with, Dismissed if it is wrong or
	// accepted, and Open if it stands.
	// +kubebuilder:validation:Enum=Open;Resolved;Dismissed
	State string `json:"state"`

	// by is your user name, as `kubectl auth whoami` prints it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1000
	By string `json:"by"`

	// reason says why.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Reason string `json:"reason,omitempty"`
}

// ReviewFindingStatus is a finding's verification and state.
type ReviewFindingStatus struct {
	Observation `json:",inline"`

	// state says whether the finding stands. It is Refuted if the verifier proved it
	// wrong, and otherwise follows spec.triage.
	// +kubebuilder:validation:Enum=Open;Resolved;Dismissed;Refuted
	// +optional
	State string `json:"state,omitempty"`

	// verification is the verifier's opinion. Each Critical and Warning from a model
	// has one, unless it is a trigger.
	// +optional
	Verification *Verification `json:"verification,omitempty"`
}

// Verification is a second opinion on a finding.
type Verification struct {
	// outcome is what the verifier concluded. Only Refuted closes a finding.
	// +kubebuilder:validation:Enum=Verified;Refuted;Unverifiable
	Outcome string `json:"outcome"`

	// reason says why.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Reason string `json:"reason,omitempty"`

	// path is the file that holds a refutation's proof.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Path string `json:"path,omitempty"`

	// quote is the code that proves a refutation.
	// +kubebuilder:validation:MaxLength=2000
	// +optional
	Quote string `json:"quote,omitempty"`
}

// ReviewFindingList is a list of ReviewFinding.
//
// +kubebuilder:object:root=true
type ReviewFindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewFinding `json:"items"`
}
