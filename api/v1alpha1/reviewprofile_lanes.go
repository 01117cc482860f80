package v1alpha1

// Reviewers says who reads a slice, and how closely.
type Reviewers struct {
	// mode is Single, in which the first model reads each slice, or Isolated, in which
	// several reviewers do, blind to each other. A run may override it.
	// +kubebuilder:default=Single
	// +kubebuilder:validation:Enum=Single;Isolated
	// +optional
	Mode string `json:"mode,omitempty"`

	// isolated are the reviewers of Isolated mode. Unset, they are two on the first
	// model: logic, and risk. One that fails is disclosed; if all do, the slice fails.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=2
	// +kubebuilder:validation:MaxItems=4
	// +optional
	Isolated []Reviewer `json:"isolated,omitempty"`

	// depth is Standard, or Deep, which gives each file of a large or risky slice a pass
	// of its own beside the pass over the whole. That at least doubles such a slice's cost.
	// +kubebuilder:default=Standard
	// +kubebuilder:validation:Enum=Standard;Deep
	// +optional
	Depth string `json:"depth,omitempty"`
}

// Reviewer is one of several that read a slice in isolation.
type Reviewer struct {
	// name is the source of its findings.
	// +kubebuilder:validation:MaxLength=24
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// model is the name of an entry in models. Unset, it is the first.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Model string `json:"model,omitempty"`

	// focus is added to its instructions. Two reviewers on one model must differ in it.
	// +kubebuilder:validation:MaxLength=2000
	// +optional
	Focus string `json:"focus,omitempty"`
}

// Lanes switches what a review looks at beside the diff. A lane that fails is
// disclosed, and the change then needs a human.
type Lanes struct {
	// practices shows the reviewer the checklists for the surfaces that a change touches.
	// +kubebuilder:default=true
	// +optional
	Practices *bool `json:"practices,omitempty"`

	// misses shows the reviewer the matching entries of the repository's miss ledger.
	// +kubebuilder:default=true
	// +optional
	Misses *bool `json:"misses,omitempty"`

	// history blames the guards that a change deletes or weakens, and raises those
	// that an incident's fix introduced. It needs no model.
	// +kubebuilder:default=true
	// +optional
	History *bool `json:"history,omitempty"`

	// actionlint checks changed CI workflows. It needs no Job.
	// +kubebuilder:default=true
	// +optional
	Actionlint *bool `json:"actionlint,omitempty"`

	// specs are globs of specifications in the repository. With any, one more model call
	// holds the change against them.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Specs []string `json:"specs,omitempty"`

	// consumers says where to look for users of routes, protobuf, exported names and
	// flags that a change removes or alters.
	// +kubebuilder:default={}
	// +optional
	Consumers Consumers `json:"consumers,omitzero"`

	// knowledge are MCP servers that hold the organisation's decisions and incidents.
	// The reviewer queries them through the manager.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4
	// +optional
	Knowledge []KnowledgeServer `json:"knowledge,omitempty"`
}

// Consumers says where other code uses this repository.
type Consumers struct {
	// enabled switches the lane. With nowhere named to search, it checks that a
	// breaking change touches the changelog or the version.
	// +kubebuilder:default=true
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// repositories names ReviewRepositories in the run's namespace, whose default branches
	// are searched. For `assay review`, each is a checkout of that name beside this one.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Repositories []string `json:"repositories,omitempty"`

	// organization searches the code of the GitHub organisation that owns the run's
	// repository, with that repository's credential.
	// +optional
	Organization bool `json:"organization,omitempty"`
}

// KnowledgeServer is an MCP server, reached over streamable HTTP.
type KnowledgeServer struct {
	// name identifies the server to the model, and in the report.
	// +kubebuilder:validation:MaxLength=24
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// url is the server's endpoint.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^https?://[^/@ ]+(/[^ ]*)?$`
	URL string `json:"url"`

	// tools are the only ones that the reviewer may call. List only tools that read.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=128
	Tools []string `json:"tools"`

	// secretRef names a Secret with the key token, which is sent as a bearer token. Only
	// the manager reads it.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`

	// caBundle is PEM certificates to trust for url, beside the system's.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	CABundle string `json:"caBundle,omitempty"`
}

// Program is a command that runs as a task: in a Job of its own image or, for
// `assay review`, from PATH.
type Program struct {
	// name is the source of its findings.
	// +kubebuilder:validation:MaxLength=24
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// image holds the command. It needs no shell, and runs as a user who is not root.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Image string `json:"image,omitempty"`

	// command is the program and its arguments. No shell reads it.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=4096
	// +optional
	Command []string `json:"command,omitempty"`

	// paths are globs. The program runs only for a change to such a file, and only its
	// findings in them count. Unset, any file will do.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Paths []string `json:"paths,omitempty"`
}

// Linter is a program whose diagnostics, where they are about the change, become
// findings. The names tflint, hadolint, buf, shellcheck and golangci-lint are presets,
// which fill in all that is left unset.
type Linter struct {
	Program `json:",inline"`

	// format is that of its standard output.
	// +kubebuilder:validation:Enum=SARIF;RDJSON;Checkstyle;Buf
	// +optional
	Format string `json:"format,omitempty"`

	// exitCodes are those, beside 0, with which it reports findings. Any other is a
	// fault, and so is one of these with no findings. Unset, it is 1.
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +optional
	ExitCodes []int32 `json:"exitCodes,omitempty"`

	// config are globs of its configuration files. It sees the base's, so that a change
	// cannot switch off what judges it.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Config []string `json:"config,omitempty"`

	// blocking makes its errors block the change. Otherwise they are Warnings.
	// +optional
	Blocking bool `json:"blocking,omitempty"`
}
