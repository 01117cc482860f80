package review

// Settings is how to review: a profile with its defaults filled in. Tasks see
// it, so it holds no endpoint of a model and no credential.
type Settings struct {
	// Reviewer and Verifier are the models in those roles. Without a Reviewer,
	// only the checks run.
	Reviewer Model `json:"reviewer,omitzero"`
	Verifier Model `json:"verifier,omitzero"`
	// Isolated, if set, are two or more reviewers that each read every slice, blind to the others.
	Isolated []Reviewer `json:"isolated,omitempty"`
	// Deep gives each file of a Demanding slice a pass of its own.
	Deep bool `json:"deep,omitempty"`
	// Revision is a digest of the prompts, and of all in the profile that shapes a model's answer.
	Revision string `json:"revision"`
	// Instructions are the profile's own words to the reviewer.
	Instructions string `json:"instructions,omitempty"`
	// Budget is the most tokens that the run may spend.
	Budget int64 `json:"budget"`
	// Parallelism is the most tasks that run at once.
	Parallelism int `json:"parallelism"`
	// SliceTokens is the most tokens of diff and context in one slice. It leaves
	// room in the Reviewer's window for the instructions and the answer.
	SliceTokens int `json:"sliceTokens"`
	// RefineSlices lets a model regroup the slices.
	RefineSlices bool `json:"refineSlices,omitempty"`
	// ToolSteps is the most rounds of tool calls before an answer. 0 offers no tools.
	ToolSteps int `json:"toolSteps"`
	// RequiredEvidence names the manifest's sources that the reviewer needs.
	RequiredEvidence []string   `json:"requiredEvidence,omitempty"`
	Advisories       Advisories `json:"advisories,omitzero"`
	Gates            Gates      `json:"gates"`
	// Practices, Misses, History and Actionlint switch those parts of prepare on.
	Practices  bool `json:"practices,omitempty"`
	Misses     bool `json:"misses,omitempty"`
	History    bool `json:"history,omitempty"`
	Actionlint bool `json:"actionlint,omitempty"`
	// Specs are globs of the specifications in the repository.
	Specs     []string  `json:"specs,omitempty"`
	Consumers Consumers `json:"consumers,omitzero"`
	Programs  []Program `json:"programs,omitempty"`
	// Knowledge is true if reviewers may query the profile's MCP servers.
	Knowledge bool `json:"knowledge,omitempty"`
}

// Reviewer is one of several that read a slice in isolation.
type Reviewer struct {
	// Name is the Source of its findings.
	Name  string `json:"name"`
	Model Model  `json:"model"`
	// Focus is added to its instructions.
	Focus string `json:"focus,omitempty"`
}

// Consumers says where to look for users of what a change removes or alters.
type Consumers struct {
	// Enabled with nothing Named checks the version and the changelog instead.
	Enabled      bool     `json:"enabled,omitempty"`
	Repositories []string `json:"repositories,omitempty"`
	// Organization searches the GitHub organisation that owns the repository.
	Organization bool `json:"organization,omitempty"`
}

// Named reports whether there is anywhere to search.
func (c *Consumers) Named() bool { return len(c.Repositories) > 0 || c.Organization }

// Model is what a task needs to know of a model.
type Model struct {
	// Name is the model's name in the profile.
	Name string `json:"name"`
	// ContextTokens is the model's window, or 0 if it is not known.
	ContextTokens int `json:"contextTokens,omitempty"`
	// MaxOutputTokens is the usual cap on one answer.
	MaxOutputTokens int `json:"maxOutputTokens"`
}

// HasModel reports whether any model reads the change.
func (s *Settings) HasModel() bool { return s.Reviewer.Name != "" }

// Advisories says where to look up vulnerable dependencies. With neither field
// set, they are not looked up.
type Advisories struct {
	// API is the base URL of an OSV service, which is sent package names.
	API string `json:"api,omitempty"`
	// Database is the URL or directory of a copy of OSV, holding ECOSYSTEM/all.zip.
	Database string `json:"database,omitempty"`
}
