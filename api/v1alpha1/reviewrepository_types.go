package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReviewRepository says where code lives and how to get at it, so that runs name
// neither a host nor a Secret.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rrepo,categories=assay
// +kubebuilder:selectablefield:JSONPath=`.spec.forge`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.url`
// +kubebuilder:printcolumn:name="Forge",type=string,JSONPath=`.spec.forge`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ReviewRepository struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says where the code lives.
	Spec ReviewRepositorySpec `json:"spec"`

	// status says whether runs can use the repository. The reasons of Ready are
	// Valid, InvalidRepository, SecretNotFound and ProfileNotFound and, with a forge,
	// CredentialRefused and RepositoryUnreachable.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ReviewRepositoryStatus `json:"status,omitzero"`
}

// ReviewRepositorySpec says where code lives.
//
// +kubebuilder:validation:XValidation:rule="self.url.startsWith('http') || has(self.cloneSecretRef)",message="an SSH url needs cloneSecretRef, with the keys identity and known_hosts"
// +kubebuilder:validation:XValidation:rule="!has(self.apiURL) || has(self.forge)",message="apiURL needs forge"
// +kubebuilder:validation:XValidation:rule="!has(self.triggers) || has(self.forge)",message="triggers needs forge"
// +kubebuilder:validation:XValidation:rule="!self.url.endsWith('/*') || has(self.triggers) && has(self.triggers.webhookSecretRef)",message="a url that ends in /* needs triggers.webhookSecretRef"
type ReviewRepositorySpec struct {
	// url is what git clones: https://host/owner/name.git, ssh://git@host/owner/name.git
	// or git@host:owner/name.git. One that ends in /* is a pattern: the first webhook from
	// each repository below it creates a ReviewRepository that follows this one.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^(https?://[^-/@ ][^/@ ]*/|ssh://([A-Za-z0-9_][-A-Za-z0-9_.]*@)?[^-/@ ][^/@ ]*/|[A-Za-z0-9_][-A-Za-z0-9_.]*@[^-/@: ][^/@: ]*:)[^ ?#]+$')",message="must be an http, https or SSH URL of a repository, without a password or token; put those in a Secret"
	URL string `json:"url"`

	// forge is the kind of server. It is needed to review a pull request by number.
	// Gitea stands for Forgejo too.
	// +kubebuilder:validation:Enum=GitHub;GitLab;Gitea
	// +optional
	Forge string `json:"forge,omitempty"`

	// apiURL is the base of the forge's API. Unset, it is derived from url. Set it for
	// a GitLab under a path prefix, or an SSH url whose host or port differs.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^https?://[^/@ ]+(/[^ ]*)?$`
	// +optional
	APIURL string `json:"apiURL,omitempty"`

	// secretRef names a Secret with the key token: the forge's token; or, for a GitHub
	// App, with appID and privateKey. It stays in the manager.
	// Without cloneSecretRef, the manager relays read-only fetches with it.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`

	// cloneSecretRef names a Secret with a read-only credential, which the prepare
	// Job mounts: username and password for HTTPS, identity and known_hosts for SSH.
	// +optional
	CloneSecretRef *SecretReference `json:"cloneSecretRef,omitempty"`

	// caBundle is PEM certificates to trust for git and the forge.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	CABundle string `json:"caBundle,omitempty"`

	// proxy is the HTTP proxy through which git and the forge are reached.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^https?://[^/@ ]+/?$`
	// +optional
	Proxy string `json:"proxy,omitempty"`

	// profile names the ReviewProfile for runs that name none. Unset, it is "default".
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Profile string `json:"profile,omitempty"`

	// triggers start runs. Unset, only applying a ReviewRun does.
	// +optional
	Triggers *Triggers `json:"triggers,omitempty"`

	// publish says where results go.
	// +kubebuilder:default={}
	// +optional
	Publish Publish `json:"publish,omitzero"`

	// retention says how long triggered runs stay.
	// +kubebuilder:default={}
	// +optional
	Retention Retention `json:"retention,omitzero"`
}

// ReviewRepositoryList is a list of ReviewRepository.
//
// +kubebuilder:object:root=true
type ReviewRepositoryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewRepository `json:"items"`
}
