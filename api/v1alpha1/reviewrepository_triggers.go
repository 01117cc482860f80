package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Triggers says what starts a review without anyone applying a run.
type Triggers struct {
	// pullRequests reviews each pull request that passes the filters, on every push. One
	// that has not changed since this resource was created is left alone.
	// +kubebuilder:default=true
	// +optional
	PullRequests *bool `json:"pullRequests,omitempty"`

	// branches are globs of branches to watch. Each push is reviewed against the last
	// commit that passed, starting from the commit at which the branch was first seen.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Branches []string `json:"branches,omitempty"`

	// filters narrow the pull requests. The command "/assay review" passes them all.
	// +optional
	Filters Filters `json:"filters,omitzero"`

	// webhookSecretRef names a Secret with the key secret, which the forge signs its
	// webhooks with. They go to /hooks/NAMESPACE/NAME on the Service's port webhooks.
	// +optional
	WebhookSecretRef *SecretReference `json:"webhookSecretRef,omitempty"`

	// pollInterval is how often the forge is asked for news. Unset, it is 1m or, with a
	// webhook, 10m, which catches a lost delivery.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of 1s or more, such as 30s"
	// +optional
	PollInterval *metav1.Duration `json:"pollInterval,omitempty"`

	// debounce is how long a pushed head must stand before it is reviewed.
	// +kubebuilder:default="5s"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration, such as 30s"
	// +optional
	Debounce *metav1.Duration `json:"debounce,omitempty"`
}

// Filters narrow the pull requests that are reviewed. An empty list lets all pass.
type Filters struct {
	// baseBranches are globs of the branches that a pull request may be meant for.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	BaseBranches []string `json:"baseBranches,omitempty"`

	// paths are globs, one of which a changed file must match.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Paths []string `json:"paths,omitempty"`

	// labels are those of which a pull request must have one.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Labels []string `json:"labels,omitempty"`

	// ignoreLabels are those of which it must have none.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	IgnoreLabels []string `json:"ignoreLabels,omitempty"`

	// ignoreAuthors are the logins whose pull requests are not reviewed.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	IgnoreAuthors []string `json:"ignoreAuthors,omitempty"`

	// drafts reviews drafts too.
	// +optional
	Drafts bool `json:"drafts,omitempty"`
}

// Publish says what is told of a run that the forge resolved: one of a pull request or a watched branch.
type Publish struct {
	// forge writes the summary, the inline comments and the status, and answers commands.
	// It needs secretRef.
	// +kubebuilder:default=true
	// +optional
	Forge *bool `json:"forge,omitempty"`

	// maxInline is the most open threads on a pull request. Other findings go in the summary.
	// +kubebuilder:default=15
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=30
	// +optional
	MaxInline *int32 `json:"maxInline,omitempty"`

	// webhookSecretRef names a Secret with the key url, to which each verdict and decision is
	// posted, and optionally the key secret, which signs it.
	// +optional
	WebhookSecretRef *SecretReference `json:"webhookSecretRef,omitempty"`
}

// Retention says how long finished, triggered runs stay. No other run is pruned, and
// neither is the last of an open pull request or a watched branch.
type Retention struct {
	// runs is the most that stay.
	// +kubebuilder:default=50
	// +kubebuilder:validation:Minimum=1
	// +optional
	Runs int32 `json:"runs,omitempty"`

	// age is the longest that one stays.
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1m')",message="must be a duration of 1m or more, such as 72h"
	// +optional
	Age *metav1.Duration `json:"age,omitempty"`
}

// MaxRefusals bounds a repository's list of them.
const MaxRefusals = 20

// ReviewRepositoryStatus says whether runs can use a repository, and what its triggers passed over.
type ReviewRepositoryStatus struct {
	Observation `json:",inline"`

	// refusals are the latest pull requests that started no run, and why.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +optional
	Refusals []Refusal `json:"refusals,omitempty"`
}

// Refusal is a head that started no run.
type Refusal struct {
	// pullRequest is its number.
	PullRequest int64 `json:"pullRequest"`

	// head is the commit.
	// +kubebuilder:validation:MaxLength=64
	Head string `json:"head"`

	// reason says which filter it did not pass.
	// +kubebuilder:validation:Enum=Paused;Draft;BaseBranch;Label;Author;Paths
	Reason string `json:"reason"`
}

// PublishesToForge reports whether reviews are written to the forge.
func (s *ReviewRepositorySpec) PublishesToForge() bool {
	return s.Forge != "" && s.SecretRef != nil && (s.Publish.Forge == nil || *s.Publish.Forge)
}

// IsPattern reports whether url stands for all the repositories of an owner.
func (s *ReviewRepositorySpec) IsPattern() bool { return strings.HasSuffix(s.URL, "/*") }
