package v1alpha1

// Author is what the author of a change tells its review. None of it can remove
// a finding or lower a severity.
type Author struct {
	// context explains the change to those who read the findings. No model sees it.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Context []AuthorNote `json:"context,omitempty"`

	// rejected are approaches that were tried, which the reviewer should not propose again.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=500
	// +optional
	Rejected []string `json:"rejected,omitempty"`

	// findings are the author's own. They are admitted and verified like any other, and
	// marked as theirs. One that cannot be admitted fails the run.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Findings []AuthorFinding `json:"findings,omitempty"`
}

// AuthorNote is a piece of the author's context.
type AuthorNote struct {
	// path is the file beside whose findings the text shows. Unset, it is about the whole change.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Path string `json:"path,omitempty"`

	// text is the explanation.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1000
	Text string `json:"text"`
}

// AuthorFinding is a defect that the author knows of.
type AuthorFinding struct {
	// path is a file of the change.
	// +kubebuilder:validation:MaxLength=1000
	Path string `json:"path"`

	// quote is the code, copied exactly. It decides the lines.
	// +kubebuilder:validation:MaxLength=2000
	Quote string `json:"quote"`

	// line chooses among several places that have the quote.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Line int32 `json:"line,omitempty"`

	// severity says how much it matters.
	// +kubebuilder:validation:Enum=Critical;Warning;Suggestion;Nitpick
	Severity string `json:"severity"`

	// category says what it is about. Unset, it is Correctness.
	// +kubebuilder:validation:Enum=Correctness;Security;Performance;Testing;Maintainability;Convention;Documentation
	// +optional
	Category string `json:"category,omitempty"`

	// title states the problem in a line.
	// +kubebuilder:validation:MaxLength=120
	Title string `json:"title"`

	// body says what goes wrong.
	// +kubebuilder:validation:MaxLength=4000
	Body string `json:"body"`
}
