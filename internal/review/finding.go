package review

import (
	"cmp"
	"slices"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical   Severity = "Critical"
	Warning    Severity = "Warning"
	Suggestion Severity = "Suggestion"
	Nitpick    Severity = "Nitpick"
)

// Severities lists them, worst first.
var Severities = []Severity{Critical, Warning, Suggestion, Nitpick}

// Serious reports whether the severity is Critical or Warning.
func (s Severity) Serious() bool { return s == Critical || s == Warning }

// Category says what a finding is about.
type Category string

// The categories.
const (
	Correctness     Category = "Correctness"
	Security        Category = "Security"
	Performance     Category = "Performance"
	Testing         Category = "Testing"
	Maintainability Category = "Maintainability"
	Convention      Category = "Convention"
	Documentation   Category = "Documentation"
)

// Categories lists them.
var Categories = []Category{Correctness, Security, Performance, Testing, Maintainability, Convention, Documentation}

// Trigger is a kind of change that always needs a person, however good it looks.
type Trigger string

// The always-human triggers.
const (
	TriggerMigration Trigger = "IrreversibleMigration"
	TriggerAuth      Trigger = "Auth"
	TriggerMoney     Trigger = "MoneyMovement"
	TriggerCrypto    Trigger = "SecretsOrCryptography"
	TriggerRules     Trigger = "ReviewRules"
	TriggerIncident  Trigger = "IncidentGuard"
)

// ModelTriggers lists the triggers that a model may raise.
var ModelTriggers = []Trigger{TriggerMigration, TriggerAuth, TriggerMoney, TriggerCrypto}

// Tier says what kind of check made a finding. A model's findings have none.
type Tier int

// The tiers.
const (
	// Deterministic checks cannot be wrong, so no model reads what they block.
	Deterministic Tier = 1
	// Heuristic checks can be wrong, so the review goes on beside them.
	Heuristic Tier = 2
)

// The Source of the built-in reviewer's findings, and of the author's own.
const (
	SourceReviewer = "reviewer"
	SourceAuthor   = "author"
)

// Origin marks a finding that is not Assay's own.
type Origin string

// The origins.
const (
	// External is a linter or an agent.
	External Origin = "External"
	ByAuthor Origin = "Author"
)

// Finding is one thing that a check or a model found.
type Finding struct {
	// ID is unique within a run, and Fingerprint lasts across runs. Identify sets both.
	ID          string `json:"id"`
	Fingerprint string `json:"fingerprint"`
	Anchor
	Severity Severity `json:"severity"`
	Category Category `json:"category"`
	// Source names the check or the reviewer, and Rule the rule of a check.
	Source string `json:"source"`
	Rule   string `json:"rule,omitempty"`
	Origin Origin `json:"origin,omitempty"`
	// Scale is an external source's own word for the severity.
	Scale string `json:"scale,omitempty"`
	Basis Basis  `json:"basis,omitzero"`
	// Spec is set by the spec lane alone.
	Spec  SpecQuote `json:"spec,omitzero"`
	Title string    `json:"title"`
	Body  string    `json:"body"`
	// Replacement stands in for the anchored lines. Empty text deletes them.
	Replacement *string `json:"replacement,omitempty"`
	Tier        Tier    `json:"tier,omitempty"`
	// Blocking makes the verdict Blocked. Only a check may set it.
	Blocking     bool          `json:"blocking,omitempty"`
	Trigger      Trigger       `json:"trigger,omitempty"`
	Verification *Verification `json:"verification,omitempty"`
	// Stale is true for a finding of an earlier run whose quote has no sure place
	// any more. Its lines are then 0.
	Stale bool `json:"stale,omitempty"`
}

// Refuted reports whether the verifier proved the finding wrong.
func (f *Finding) Refuted() bool {
	return f.Verification != nil && f.Verification.Outcome == Refuted
}

// Decisive reports whether the finding, while open, keeps a change from being MergeReady.
func (f *Finding) Decisive() bool {
	if f.Refuted() {
		return false
	}
	risky := f.Category == Correctness || f.Category == Security
	return f.Blocking || f.Trigger != "" || f.Severity == Critical || f.Severity == Warning && risky
}

// compareFindings puts first what a person should read first.
func compareFindings(a, b *Finding) int {
	return cmp.Or(
		trueFirst(!a.Refuted(), !b.Refuted()),
		trueFirst(a.Blocking, b.Blocking),
		trueFirst(a.Decisive(), b.Decisive()),
		cmp.Compare(slices.Index(Severities, a.Severity), slices.Index(Severities, b.Severity)),
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.StartLine, b.StartLine),
		cmp.Compare(a.ID, b.ID),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
