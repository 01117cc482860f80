package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Publication is the manager's bookkeeping of what others have been told of a run.
// The condition Published says how that went.
type Publication struct {
	// head is the commit that the forge named.
	// +kubebuilder:validation:MaxLength=64
	Head string `json:"head"`

	// told is a digest of what was last published.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Told string `json:"told,omitempty"`

	// sent is the ID of the last webhook that was delivered.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Sent string `json:"sent,omitempty"`

	// failures counts the attempts that failed in a row.
	// +optional
	Failures int32 `json:"failures,omitempty"`

	// retryTime is when the next attempt is made.
	// +optional
	RetryTime *metav1.MicroTime `json:"retryTime,omitempty"`
}
