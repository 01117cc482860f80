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
// +kubebuilder:validation:XValidation:rule="self.run == oldSelf.run && self.id == oldSelf.id && self.fingerprint == oldSelf.fingerprint && self.path == oldSelf.path && self.side == oldSelf.side && self.startLine == oldSelf.startLine && self.endLine == oldSelf.endLine && (has(self.declaration) ? has(oldSelf.declaration) && self.declaration == oldSelf.declaration : !has(oldSelf.declaration)) && (has(self.quote) ? has(oldSelf.quote) && self.quote == oldSelf.quote : !has(oldSelf.quote)) && self.severity == oldSelf.severity && self.category == oldSelf.category && self.source == oldSelf.source && (has(self.rule) ? has(oldSelf.rule) && self.rule == oldSelf.rule : !has(oldSelf.rule)) && (has(self.origin) ? has(oldSelf.origin) && self.origin == oldSelf.origin : !has(oldSelf.origin)) && (has(self.scale) ? has(oldSelf.scale) && self.scale == oldSelf.scale : !has(oldSelf.scale)) && (has(self.basis) ? has(oldSelf.basis) && self.basis == oldSelf.basis : !has(oldSelf.basis)) && (has(self.specification) ? has(oldSelf.specification) && self.specification == oldSelf.specification : !has(oldSelf.specification)) && self.title == oldSelf.title && self.body == oldSelf.body && (has(self.replacement) ? has(oldSelf.replacement) && self.replacement == oldSelf.replacement : !has(oldSelf.replacement)) && (has(self.trigger) ? has(oldSelf.trigger) && self.trigger == oldSelf.trigger : !has(oldSelf.trigger)) && (has(self.blocking) ? has(oldSelf.blocking) && self.blocking == oldSelf.blocking : !has(oldSelf.blocking)) && self.decisive == oldSelf.decisive && (has(self.deferred) ? has(oldSelf.deferred) && self.deferred == oldSelf.deferred : !has(oldSelf.deferred))",message="spec is immutable but for triage"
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

	// startLine is the first quoted line. It is 0 for a finding about the whole file, and
	// for one of an earlier run whose quote has no sure place any more.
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

	// source is who found it: reviewer, author, a check such as syntax or secrets, or the
	// name of an isolated reviewer, a linter or an agent.
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`

	// rule is the rule of the check that found it.
	// +kubebuilder:validation:MaxLength=120
	// +optional
	Rule string `json:"rule,omitempty"`

	// origin is External for a linter's or an agent's finding, and Author for the author's own.
	// +kubebuilder:validation:Enum=External;Author
	// +optional
	Origin string `json:"origin,omitempty"`

	// scale is an external source's own word for the severity.
	// +kubebuilder:validation:MaxLength=120
	// +optional
	Scale string `json:"scale,omitempty"`

	// basis is the practice, the entry of the miss ledger or the decision that it cites.
	// +optional
	Basis *Basis `json:"basis,omitempty"`

	// specification is the passage that the code differs from.
	// +optional
	Specification *SpecQuote `json:"specification,omitempty"`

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

// Basis is what a finding rests on, beside the code.
type Basis struct {
	// kind says what is cited.
	// +kubebuilder:validation:Enum=Practice;Miss;Decision
	Kind string `json:"kind"`

	// name identifies it.
	// +kubebuilder:validation:MaxLength=120
	Name string `json:"name"`

	// revision is that of a practice.
	// +kubebuilder:validation:MaxLength=120
	// +optional
	Revision string `json:"revision,omitempty"`
}

// SpecQuote is a passage of a specification.
type SpecQuote struct {
	// type says how the code differs from it.
	// +kubebuilder:validation:Enum=MissingImplementation;ExtraImplementation;SpecDeviation;InconsistentDocs;OutdatedDocs;Ambiguous
	Type string `json:"type"`

	// path is the specification's file.
	// +kubebuilder:validation:MaxLength=4096
	Path string `json:"path"`

	// line is where the passage starts.
	Line int32 `json:"line"`

	// quote is the passage.
	// +kubebuilder:validation:MaxLength=2000
	Quote string `json:"quote"`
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

// ReviewFindingList is a list of ReviewFinding.
//
// +kubebuilder:object:root=true
type ReviewFindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewFinding `json:"items"`
}
