package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/meta"
)

// ReviewFindingStatus is a finding's verification and state.
type ReviewFindingStatus struct {
	Observation `json:",inline"`

	// state says whether the finding stands. It is Refuted if the verifier proved it
	// wrong, and Fixed if its code changed since an earlier run and was reviewed again.
	// Otherwise it follows spec.triage or, without that, inherited.
	// +kubebuilder:validation:Enum=Open;Resolved;Dismissed;Fixed;Refuted
	// +optional
	State string `json:"state,omitempty"`

	// verification is the verifier's opinion. Each Critical and Warning from a model
	// has one, unless it is a trigger.
	// +optional
	Verification *Verification `json:"verification,omitempty"`

	// corroborated is true if another reviewer came to the same finding unaided.
	// +optional
	Corroborated bool `json:"corroborated,omitempty"`

	// opinions are the findings that were merged into this one, each with its own severity.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Opinions []Opinion `json:"opinions,omitempty"`

	// notes are the author's context on the finding, the first 8.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=1000
	// +optional
	Notes []string `json:"notes,omitempty"`

	// carried is true if an earlier run of the series found it.
	// +optional
	Carried bool `json:"carried,omitempty"`

	// stale is true for a carried finding whose quote has no sure place any more.
	// +optional
	Stale bool `json:"stale,omitempty"`

	// inherited is the triage that the finding has from an earlier run or from a comment.
	// +optional
	Inherited *Triage `json:"inherited,omitempty"`

	// placement says where on the pull request the finding was published, or why it was not.
	// +optional
	Placement *Placement `json:"placement,omitempty"`
}

// Placement is where a finding shows on a pull request.
type Placement struct {
	// place is Inline for a comment on its lines, Summary, or None.
	// +kubebuilder:validation:Enum=Inline;Summary;None
	Place string `json:"place"`

	// reason says why this run wrote no inline comment for it.
	// +kubebuilder:validation:Enum=Duplicate;DismissedBefore;OverTheCap;OutsideTheDiff;Withheld;Stale;Minor
	// +optional
	Reason string `json:"reason,omitempty"`

	// url leads to the comment.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	URL string `json:"url,omitempty"`
}

// Opinion is a finding that was merged into another, in its own words.
type Opinion struct {
	// source is who found it.
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`

	// severity is what that source made of it, in its own word if it is external.
	// +kubebuilder:validation:MaxLength=120
	Severity string `json:"severity"`

	// path is the file in which it was found.
	// +kubebuilder:validation:MaxLength=4096
	Path string `json:"path"`

	// line is where.
	Line int32 `json:"line"`

	// title states the problem in a line.
	// +kubebuilder:validation:MaxLength=120
	Title string `json:"title"`

	// body says what goes wrong.
	// +kubebuilder:validation:MaxLength=4000
	Body string `json:"body"`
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

// HonouredTriage returns the finding's triage, once the manager has seen that the admission policy vouches for it.
func (f *ReviewFinding) HonouredTriage() *Triage {
	if f.Status.ObservedGeneration != f.Generation || meta.IsStatusConditionFalse(f.Status.Conditions, ConditionApprovalsEnforced) {
		return nil
	}
	return f.Spec.Triage
}
