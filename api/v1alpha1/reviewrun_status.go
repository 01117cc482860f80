package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Phase sums up where a run is.
//
// +kubebuilder:validation:Enum=Pending;Preparing;Reviewing;AwaitingApproval;Publishing;Succeeded;Failed;Cancelled
type Phase string

// The phases.
const (
	PhasePending          Phase = "Pending"
	PhasePreparing        Phase = "Preparing"
	PhaseReviewing        Phase = "Reviewing"
	PhaseAwaitingApproval Phase = "AwaitingApproval"
	PhasePublishing       Phase = "Publishing"
	PhaseSucceeded        Phase = "Succeeded"
	PhaseFailed           Phase = "Failed"
	PhaseCancelled        Phase = "Cancelled"
)

// Bounds on the lists of a run's status, and on its findings.
const (
	MaxFindingObjects = 500
	MaxListedTasks    = 100
	MaxListedFiles    = 50
	MaxSources        = 64
	MaxNotes          = 8
	MaxAttention      = 10
)

// ReviewRunStatus is a run's progress and result.
type ReviewRunStatus struct {
	Observation `json:",inline"`

	// phase sums up where the run is. Publishing lasts while its findings are being
	// written. Succeeded means MergeReady or approved; Failed means Blocked, rejected
	// or not reviewed. Those two and Cancelled are final.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// verdict is set once the review is over, unless the change could not be reviewed.
	// +kubebuilder:validation:Enum=MergeReady;NeedsHuman;Blocked
	// +optional
	Verdict string `json:"verdict,omitempty"`

	// reason says in one word why the run is in its phase. The Ready condition has
	// the message.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Reason string `json:"reason,omitempty"`

	// attention lists the gravest things that keep the change from being MergeReady.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=1000
	// +optional
	Attention []string `json:"attention,omitempty"`

	// gate is the gate that is open now. Decide it by annotating the run with
	// approve.assay.dev/GATE or reject.assay.dev/GATE, set to your user name.
	// +kubebuilder:validation:Enum=spend;publish;verdict
	// +optional
	Gate string `json:"gate,omitempty"`

	// decisions holds the first decision on each gate. It stands even if the
	// annotation is removed.
	// +listType=map
	// +listMapKey=gate
	// +kubebuilder:validation:MaxItems=3
	// +optional
	Decisions []GateDecision `json:"decisions,omitempty"`

	// profile is the name of the profile that the run pinned.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Profile string `json:"profile,omitempty"`

	// change is what prepare pinned.
	// +optional
	Change *PinnedChange `json:"change,omitempty"`

	// evidence lists each source of evidence, recorded before any spending, and then each
	// lane and what it had to do without.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Evidence []EvidenceSource `json:"evidence,omitempty"`

	// coverage accounts for every changed file.
	// +optional
	Coverage *Coverage `json:"coverage,omitempty"`

	// findings counts the findings, also those that have no ReviewFinding.
	// +optional
	Findings *FindingCounts `json:"findings,omitempty"`

	// tasks lists the run's first 100 tasks.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Tasks []TaskStatus `json:"tasks,omitempty"`

	// usage sums what the finished tasks asked of models.
	// +optional
	Usage Usage `json:"usage,omitzero"`

	// budget is the run's account of tokens.
	// +optional
	Budget *BudgetStatus `json:"budget,omitempty"`

	// startTime is when the run left the queue.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// completionTime is when the run became final.
	// +optional
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`

	// clocks measure the time that counts toward the run's timeouts.
	// +optional
	Clocks Clocks `json:"clocks,omitzero"`

	// publication is set for a run of a pull request or a watched branch.
	// +optional
	Publication *Publication `json:"publication,omitempty"`

	// cost is what the tokens cost, by the prices in the profile.
	// +kubebuilder:validation:MaxLength=32
	// +optional
	Cost string `json:"cost,omitempty"`

	// retried is the value of the annotation assay.dev/retry that the run last started under.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Retried string `json:"retried,omitempty"`
}

// Finished reports whether the run is final.
func (r *ReviewRun) Finished() bool { return r.Status.CompletionTime != nil }

// GateDecision is how a gate was closed.
type GateDecision struct {
	// reason is what the decider said, in the annotation assay.dev/reason.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Reason string `json:"reason,omitempty"`

	// gate is the gate's name.
	// +kubebuilder:validation:Enum=spend;publish;verdict
	Gate string `json:"gate"`

	// decision is what was decided.
	// +kubebuilder:validation:Enum=Approved;Rejected;TimedOut
	Decision string `json:"decision"`

	// by is the user who decided, as the API server knows them. A timeout has none.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	By string `json:"by,omitempty"`

	// time is when the decision was recorded.
	Time metav1.Time `json:"time"`
}

// PinnedChange is the change as prepare found it.
type PinnedChange struct {
	// base is the commit that the rules come from.
	// +kubebuilder:validation:MaxLength=64
	Base string `json:"base"`

	// head is the commit under review.
	// +kubebuilder:validation:MaxLength=64
	Head string `json:"head"`

	// mergeBase is the commit that head is compared with.
	// +kubebuilder:validation:MaxLength=64
	MergeBase string `json:"mergeBase"`

	// slices is how many slices the change has.
	Slices int32 `json:"slices"`

	// rigor is the rigor in force.
	// +kubebuilder:validation:Enum=Production;Prototype;PoC
	Rigor string `json:"rigor"`

	// rigorFrom says who chose it.
	// +kubebuilder:validation:Enum=Run;Rules;Default
	RigorFrom string `json:"rigorFrom"`
}

// EvidenceSource is one entry of the evidence manifest.
type EvidenceSource struct {
	// name is the source's name.
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// state says how much of it there is.
	// +kubebuilder:validation:Enum=Available;Partial;Missing
	State string `json:"state"`

	// reason says why.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Reason string `json:"reason,omitempty"`

	// required is true if the reviewer does not run while the source is Missing.
	// +optional
	Required bool `json:"required,omitempty"`
}

// Coverage accounts for every changed file.
type Coverage struct {
	// files is how many files changed.
	Files int32 `json:"files"`
	// reviewed is how many a model read in full.
	Reviewed int32 `json:"reviewed"`
	// reused is how many of those an earlier run of the series read.
	Reused int32 `json:"reused"`
	// skipped is how many need no reading, such as binaries.
	Skipped int32 `json:"skipped"`
	// failed is how many needed reading and were not read.
	Failed int32 `json:"failed"`

	// notReviewed lists up to 50 files with their reasons, the failed ones first.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	// +optional
	NotReviewed []FileStatus `json:"notReviewed,omitempty"`
}

// FileStatus says why a file was not reviewed.
type FileStatus struct {
	// path is the file's path.
	// +kubebuilder:validation:MaxLength=1000
	Path string `json:"path"`

	// state is what became of it.
	// +kubebuilder:validation:Enum=Skipped;Failed
	State string `json:"state"`

	// reason says why.
	// +kubebuilder:validation:MaxLength=1000
	Reason string `json:"reason"`
}

// FindingCounts counts a run's findings.
type FindingCounts struct {
	// total counts all findings, in any state.
	Total int32 `json:"total"`
	// open counts those that still stand. The four severities divide it.
	Open int32 `json:"open"`
	// critical counts the open Critical findings.
	Critical int32 `json:"critical"`
	// warning counts the open Warnings.
	Warning int32 `json:"warning"`
	// suggestion counts the open Suggestions.
	Suggestion int32 `json:"suggestion"`
	// nitpick counts the open Nitpicks.
	Nitpick int32 `json:"nitpick"`
	// resolved counts those that a person marked as dealt with.
	Resolved int32 `json:"resolved"`
	// dismissed counts those that a person rejected.
	Dismissed int32 `json:"dismissed"`
	// refuted counts those that the verifier proved wrong.
	Refuted int32 `json:"refuted"`
	// fixed counts those of earlier runs whose code changed and was reviewed again.
	Fixed int32 `json:"fixed"`
	// withheld counts remarks that a reviewer held to be true, but of no help. They are
	// not among the total.
	Withheld int32 `json:"withheld"`
	// omitted counts those past the limit of 500 ReviewFindings. They are the least
	// severe, and still count in the verdict.
	Omitted int32 `json:"omitted"`
	// dropped counts a model's claims that could not be tied to the code. They are
	// not among the total.
	Dropped int32 `json:"dropped"`
}

// TaskStatus is one task of a run.
type TaskStatus struct {
	// name is the task's name: prepare, group, review-N for a slice, lint-NAME, agent-NAME,
	// consumers, spec or follow-up.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// state is where the task is.
	// +kubebuilder:validation:Enum=Pending;Running;Succeeded;Failed;Cancelled
	State string `json:"state"`

	// files is how many files a slice has.
	// +optional
	Files int32 `json:"files,omitempty"`

	// message says what the slice changes, or why the task failed or cannot start.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	Message string `json:"message,omitempty"`

	// duration is how long the finished task took, from the creation of its Job.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +optional
	Duration *metav1.Duration `json:"duration,omitempty"`

	// usage is what the task asked of models.
	// +optional
	Usage Usage `json:"usage,omitzero"`
}

// Usage is what models were asked and answered.
type Usage struct {
	// calls counts requests that a model answered.
	Calls int64 `json:"calls"`
	// inputTokens counts prompt tokens, cached ones included.
	InputTokens int64 `json:"inputTokens"`
	// outputTokens counts answer tokens, reasoning included.
	OutputTokens int64 `json:"outputTokens"`
	// cachedInputTokens counts prompt tokens that the provider read from its cache.
	CachedInputTokens int64 `json:"cachedInputTokens"`
	// cacheHits counts requests that the reply cache answered, at no cost.
	CacheHits int64 `json:"cacheHits"`
}

// BudgetStatus is a run's account of tokens.
type BudgetStatus struct {
	// limit is the profile's tokensPerRun.
	Limit int64 `json:"limit"`

	// estimate is about what the review takes. It is known once the change is prepared.
	// +optional
	Estimate int64 `json:"estimate,omitempty"`

	// debited is how much the gateway has drawn. It draws before it calls a model and
	// never past the limit. What a restart leaves unspent stays drawn.
	Debited int64 `json:"debited"`

	// spent is the input and output tokens of the finished tasks.
	Spent int64 `json:"spent"`
}

// Clocks measure the time that counts toward a run's timeouts.
type Clocks struct {
	// work runs while the run prepares and reviews.
	// +optional
	Work Stopwatch `json:"work,omitzero"`

	// wait runs while the run waits at its present gate or, before it starts, for a
	// missing profile, repository or Secret.
	// +optional
	Wait Stopwatch `json:"wait,omitzero"`
}

// Stopwatch is a clock that can be stopped.
type Stopwatch struct {
	// elapsed is the time measured until it was last stopped.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +optional
	Elapsed metav1.Duration `json:"elapsed,omitzero"`

	// since is when it was last started. It is unset while it is stopped.
	// +optional
	Since *metav1.MicroTime `json:"since,omitempty"`
}
