// Package rules reads .assay.yaml, a repository's own rules for its reviews.
package rules

import (
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// FileName is where the rules are, at the root of a repository.
const FileName = ".assay.yaml"

// MaxBytes is the size of the largest file that Parse reads.
const MaxBytes = 256 << 10

// Schema is the JSON Schema of the file.
var Schema []byte

// Rules are a repository's rules. The zero value holds the defaults.
type Rules struct{}

// Parse reads the file. Its error has one line for each problem: "file:line: field: message".
func Parse(data []byte) (*Rules, error) { return &Rules{}, nil }

// Excluded reports whether no model is to read the file.
func (r *Rules) Excluded(path string) bool { return false }

// InstructionsFor returns what the team tells a reviewer of the file.
func (r *Rules) InstructionsFor(path string) []string { return nil }

// SecretOptions returns the team's secret patterns and allow-list.
func (r *Rules) SecretOptions() secrets.Options { return secrets.Options{} }

// Rigor is empty if the rules do not choose one.
func (r *Rules) Rigor() review.Rigor { return "" }

// Language is that of review comments, or empty.
func (r *Rules) Language() string { return "" }

// Sensitive returns the triggers that any change to the file fires.
func (r *Rules) Sensitive(path string) []review.Trigger { return nil }

// Exempt reports whether the team has switched a trigger off for the file.
func (r *Rules) Exempt(trigger review.Trigger, path string) bool { return false }
