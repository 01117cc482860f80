package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReviewProfile says how to review: with which models, within what budget, and
// behind which gates. One model and nothing else is a complete profile. A run
// pins its profile when it starts, so edits affect only later runs.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rprof,categories=assay
// +kubebuilder:printcolumn:name="Model",type=string,JSONPath=`.spec.models[0].model`
// +kubebuilder:printcolumn:name="Budget",type=integer,JSONPath=`.spec.budget.tokensPerRun`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ReviewProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says how to review.
	// +kubebuilder:default={}
	// +optional
	Spec ReviewProfileSpec `json:"spec,omitzero"`

	// status says whether runs can use the profile. The reasons of Ready are
	// Valid, InvalidProfile and SecretNotFound.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ReviewProfileStatus `json:"status,omitzero"`
}

// ReviewProfileSpec says how to review.
//
// +kubebuilder:validation:XValidation:rule="!has(self.verifier) || has(self.models) && self.models.exists(m, m.name == self.verifier.model)",message="verifier.model must be the name of an entry in models"
type ReviewProfileSpec struct {
	// models are the language models that a run may call. The first one reviews.
	// With none, only the checks run, and any change with files to read needs a human.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:XValidation:rule="self.all(m, !has(m.fallback) || m.fallback != m.name && self.exists(o, o.name == m.fallback))",message="a fallback must be the name of another entry in models"
	// +optional
	Models []Model `json:"models,omitempty"`

	// verifier chooses the model that checks each Critical and Warning in a fresh
	// context. Unset, it is the first model.
	// +optional
	Verifier *Verifier `json:"verifier,omitempty"`

	// instructions are added to the reviewer's prompt for every change.
	// +kubebuilder:validation:MaxLength=8000
	// +optional
	Instructions string `json:"instructions,omitempty"`

	// reviewers says who reads a slice, and how closely.
	// +kubebuilder:default={}
	// +optional
	Reviewers Reviewers `json:"reviewers,omitzero"`

	// lanes switches what a review looks at beside the diff.
	// +kubebuilder:default={}
	// +optional
	Lanes Lanes `json:"lanes,omitzero"`

	// linters run beside the slices. Their findings skip the verifier.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Linters []Linter `json:"linters,omitempty"`

	// agents are your own reviewers, which follow the task contract. They call models
	// through the gateway, within the budget, and their findings are verified.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4
	// +optional
	Agents []Program `json:"agents,omitempty"`

	// budget limits what a run may spend.
	// +kubebuilder:default={}
	// +optional
	Budget Budget `json:"budget,omitzero"`

	// slices says how a change is divided among Jobs.
	// +kubebuilder:default={}
	// +optional
	Slices Slices `json:"slices,omitzero"`

	// evidence says what reviewers are given, and what they cannot do without.
	// +kubebuilder:default={}
	// +optional
	Evidence Evidence `json:"evidence,omitzero"`

	// advisories says where to look up the dependencies that a change adds. Unset,
	// they are not looked up, and no package name leaves the cluster.
	// +optional
	Advisories *Advisories `json:"advisories,omitempty"`

	// gates says where a run waits for a person.
	// +kubebuilder:default={}
	// +optional
	Gates Gates `json:"gates,omitzero"`

	// timeout limits a run's working time. Time spent queued, suspended or at a gate
	// does not count. When it passes, the files that are still unread are Failed.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 30m or 1h30m"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// jobs says how tasks run.
	// +kubebuilder:default={}
	// +optional
	Jobs Jobs `json:"jobs,omitzero"`

	// sharedWith are globs of the namespaces that may use this profile when they have none
	// of its name. It counts only in the manager's namespace. They never see its keys.
	// +listType=set
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +optional
	SharedWith []string `json:"sharedWith,omitempty"`
}

// Model is a language model, and how to reach it.
type Model struct {
	// name identifies the entry within the profile.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// provider is the API that the endpoint speaks. OpenAI stands for any compatible
	// server, such as Azure, vLLM, llama.cpp, Ollama or OpenRouter.
	// +kubebuilder:validation:Enum=OpenAI;Anthropic
	Provider string `json:"provider"`

	// model is the provider's name for the model.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Model string `json:"model"`

	// url is the base of the API, such as https://api.openai.com/v1 or
	// https://api.anthropic.com. Unset, it is the provider's own.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@ ]+(/[^ ]*)?$')",message="must be an http or https URL without credentials; put the key in secretRef"
	// +optional
	URL string `json:"url,omitempty"`

	// secretRef names a Secret with the key apiKey. Only the manager reads it.
	// Unset, no key is sent.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`

	// caBundle is PEM certificates to trust for url, beside the system's.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	CABundle string `json:"caBundle,omitempty"`

	// contextTokens is the model's window. Set it for a small model, so that slices
	// fit at the first try. Unset, a slice that overflows is split and sent again.
	// +kubebuilder:validation:Minimum=4096
	// +optional
	ContextTokens int32 `json:"contextTokens,omitempty"`

	// maxOutputTokens caps one answer, reasoning included. An answer that is cut
	// short is asked for again with a higher cap or a smaller slice. Unset, it is
	// 8192, or a quarter of contextTokens if that is less.
	// +kubebuilder:validation:Minimum=256
	// +kubebuilder:validation:Maximum=128000
	// +optional
	MaxOutputTokens int32 `json:"maxOutputTokens,omitempty"`

	// temperature is a decimal from 0 to 2, in quotes. Unset, none is sent, which
	// reasoning models require.
	// +kubebuilder:validation:MaxLength=8
	// +kubebuilder:validation:Pattern=`^([01](\.[0-9]+)?|2(\.0+)?)$`
	// +optional
	Temperature string `json:"temperature,omitempty"`

	// reasoningEffort is passed to a reasoning model. Unset, none is sent.
	// +kubebuilder:validation:Enum=none;minimal;low;medium;high;xhigh;max
	// +optional
	ReasoningEffort string `json:"reasoningEffort,omitempty"`

	// concurrency is the most calls in flight to the endpoint, across all runs.
	// +kubebuilder:default=16
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +optional
	Concurrency int32 `json:"concurrency,omitempty"`

	// fallback names the entry to ask when this one is down or out of quota.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Fallback string `json:"fallback,omitempty"`

	// price lets a run's status show what it cost.
	// +optional
	Price *Price `json:"price,omitempty"`
}

// Verifier chooses who checks the reviewer.
type Verifier struct {
	// model is the name of an entry in models.
	// +kubebuilder:validation:MaxLength=63
	Model string `json:"model"`
}

// Budget limits spending.
type Budget struct {
	// tokensPerRun is the most input and output tokens that one run may spend, across
	// its Jobs, retries and restarts. Files that it leaves unread need a human.
	// +kubebuilder:default=500000
	// +kubebuilder:validation:Minimum=1
	// +optional
	TokensPerRun int64 `json:"tokensPerRun,omitempty"`

	// Caps hold for all runs of the profile together.
	Caps `json:",inline"`

	// perNamespace holds for the runs of each namespace that uses the profile.
	// +optional
	PerNamespace Caps `json:"perNamespace,omitzero"`
}

// Slices says how a change is divided.
type Slices struct {
	// maxTokens is the most tokens of diff and context in one slice. A model's
	// contextTokens may lower it. Slices are filled to about three quarters of it,
	// and further only if that saves a round of them.
	// +kubebuilder:default=32000
	// +kubebuilder:validation:Minimum=256
	// +kubebuilder:validation:Maximum=500000
	// +optional
	MaxTokens int32 `json:"maxTokens,omitempty"`

	// parallelism is the most slices that one run reviews at once.
	// +kubebuilder:default=8
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	Parallelism int32 `json:"parallelism,omitempty"`

	// refine lets the model regroup a change of several slices, for one more call.
	// A grouping that drops, repeats or invents a file is ignored.
	// +optional
	Refine bool `json:"refine,omitempty"`
}

// Evidence says what reviewers are given.
type Evidence struct {
	// toolSteps is how many rounds of read-only tool calls a model may make before
	// it must answer. 0 offers no tools.
	// +kubebuilder:default=4
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=32
	// +optional
	ToolSteps *int32 `json:"toolSteps,omitempty"`

	// required lists sources without which the reviewer does not run. While one is
	// missing, no token is spent and the change needs a human.
	// +listType=set
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:Enum=rules;intent;conventions;context;dependencies
	// +optional
	Required []string `json:"required,omitempty"`
}

// Advisories says where to look up vulnerable dependencies.
//
// +kubebuilder:validation:XValidation:rule="has(self.api) != has(self.database)",message="set either api or database"
type Advisories struct {
	// api is the base URL of an OSV service, such as https://api.osv.dev. It is sent
	// the names and versions of added packages.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^https?://[^/@ ]+(/[^ ]*)?$`
	// +optional
	API string `json:"api,omitempty"`

	// database is the URL of a copy of OSV that holds ECOSYSTEM/all.zip. For
	// `assay review` it may be a directory. No package name is sent.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	Database string `json:"database,omitempty"`
}

// Gates says where a run waits for a person.
type Gates struct {
	// requiredBuilds names statuses or check runs of the forge; * stands for any text. A run
	// of a pull request or a watched branch waits for them, up to timeout, and is Blocked
	// without a model call if one failed. Assay's own status never counts.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	RequiredBuilds []string `json:"requiredBuilds,omitempty"`

	// spend holds a run before any model is called.
	// +kubebuilder:default={}
	// +optional
	Spend SpendGate `json:"spend,omitzero"`

	// publish, if true, holds a reviewed run until a person has read its findings.
	// +optional
	Publish bool `json:"publish,omitempty"`

	// verdict says what a verdict of NeedsHuman does: Wait for a decision, Fail the
	// run, or Pass, which succeeds and keeps the verdict.
	// +kubebuilder:default=Wait
	// +kubebuilder:validation:Enum=Wait;Fail;Pass
	// +optional
	Verdict string `json:"verdict,omitempty"`

	// timeout fails a run that has waited this long at one gate. Unset, it waits
	// without end.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 30m or 72h"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`
}

// SpendGate says when spending needs a person.
type SpendGate struct {
	// untrustedAuthors opens the gate for a pull request from a fork whose author
	// cannot write to the repository.
	// +kubebuilder:default=true
	// +optional
	UntrustedAuthors *bool `json:"untrustedAuthors,omitempty"`

	// aboveTokens opens the gate when the estimate is higher. Unset, no estimate does.
	// +kubebuilder:validation:Minimum=1
	// +optional
	AboveTokens int64 `json:"aboveTokens,omitempty"`
}

// Jobs says how tasks run.
type Jobs struct {
	// programUser is the UID of the containers of linters and agents, whose images often name
	// root. 0 leaves it to the image or the platform, as OpenShift needs.
	// +kubebuilder:default=65532
	// +kubebuilder:validation:Minimum=0
	// +optional
	ProgramUser *int64 `json:"programUser,omitempty"`

	// timeout limits one task, with its retries.
	// +kubebuilder:default="20m"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s or 20m"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// retries is how often a task's pod may crash and be replaced. Evictions do not
	// count. Answers that were paid for come from the reply cache.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	// +optional
	Retries *int32 `json:"retries,omitempty"`

	// resources are those of each task's container. Unset, it requests 50m of CPU and
	// 128Mi of memory, and is limited to 2Gi of memory.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// labels are added to each Job and pod, such as kueue.x-k8s.io/queue-name. The time for
	// which Kueue holds a Job does not count.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Labels map[string]Text `json:"labels,omitempty"`

	// annotations are added to each pod.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]Text `json:"annotations,omitempty"`

	// nodeSelector is that of each pod.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	NodeSelector map[string]Text `json:"nodeSelector,omitempty"`

	// tolerations are those of each pod.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// imagePullSecrets name Secrets in the run's namespace.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	// +optional
	ImagePullSecrets []SecretReference `json:"imagePullSecrets,omitempty"`

	// runtimeClassName is that of each pod, such as a sandbox's.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	RuntimeClassName *string `json:"runtimeClassName,omitempty"`

	// priorityClassName is that of each pod.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// ReviewProfileList is a list of ReviewProfile.
//
// +kubebuilder:object:root=true
type ReviewProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewProfile `json:"items"`
}
