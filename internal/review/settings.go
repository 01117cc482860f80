package review

// Settings is how to review: a profile with its defaults filled in. Tasks see
// it, so it holds no endpoint of a model and no credential.
type Settings struct {
	// Reviewer and Verifier are the models in those roles. Without a Reviewer,
	// only the checks run.
	Reviewer Model `json:"reviewer,omitzero"`
	Verifier Model `json:"verifier,omitzero"`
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
}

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
