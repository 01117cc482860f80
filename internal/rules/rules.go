// Package rules reads .assay.yaml, a repository's own rules for its reviews.
package rules

import (
	"regexp"
	"slices"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// FileName is where the rules are, at the root of a repository.
const FileName = ".assay.yaml"

// Rules are a repository's rules. The zero value holds the defaults.
type Rules struct{ file file }

// file is laid out as schema.json says.
type file struct {
	Version      int
	Rigor        review.Rigor
	Language     string
	Exclude      paths
	Instructions []struct {
		Paths paths
		Text  string
	}
	Deny, Require []scopedPattern
	Schemas       []struct {
		Paths  paths
		Schema string
	}
	Secrets struct {
		Patterns []struct {
			Name    string
			Pattern Expression
		}
		Allow struct {
			Paths  paths
			Values []Expression
		}
	}
	Triggers []struct {
		Trigger           review.Trigger
		Sensitive, Exempt paths
	}
	Practices struct {
		Disable []string
		Add     []Checklist
	}
	Misses []Checklist
}

// Action says what the breach of a Pattern does to the verdict.
type Action string

// The actions. A Pattern with none blocks.
const (
	Block     Action = "Block"
	NeedHuman Action = "NeedHuman"
	Advise    Action = "Advise"
)

// Pattern is text that the team denies or requires.
type Pattern struct {
	Name    string
	Pattern Expression
	Message string
	Action  Action
}

type scopedPattern struct {
	Pattern `yaml:",inline"`
	Paths   paths
}

// Expression is a regular expression in which ^ and $ match at each line.
type Expression struct{ *regexp.Regexp }

const eachLine = "(?m)"

// UnmarshalText compiles the expression.
func (e *Expression) UnmarshalText(text []byte) (err error) {
	e.Regexp, err = regexp.Compile(eachLine + string(text))
	return err
}

// Source is the expression as it was written.
func (e *Expression) Source() string { return e.String()[len(eachLine):] }

// Rigor is empty if the rules do not choose one.
func (r *Rules) Rigor() review.Rigor { return r.file.Rigor }

// Language is that of review comments, or empty.
func (r *Rules) Language() string { return r.file.Language }

// Excluded reports whether no model is to read the file. The rules cannot exclude themselves.
func (r *Rules) Excluded(path string) bool { return path != FileName && r.file.Exclude.match(path) }

// InstructionsFor returns what the team tells a reviewer of the file.
func (r *Rules) InstructionsFor(path string) []string {
	var texts []string
	for _, instruction := range r.file.Instructions {
		if instruction.Paths.cover(path) {
			texts = append(texts, instruction.Text)
		}
	}
	return texts
}

// Denied returns what no added line of the file may match.
func (r *Rules) Denied(path string) []Pattern { return patternsFor(r.file.Deny, path) }

// Required returns what the file must match.
func (r *Rules) Required(path string) []Pattern { return patternsFor(r.file.Require, path) }

func patternsFor(all []scopedPattern, path string) []Pattern {
	// The rules spell out what they deny.
	if path == FileName {
		return nil
	}
	var patterns []Pattern
	for _, p := range all {
		if p.Paths.cover(path) {
			patterns = append(patterns, p.Pattern)
		}
	}
	return patterns
}

// SchemasFor returns the paths of the JSON Schemas that the file must meet.
func (r *Rules) SchemasFor(path string) []string {
	var schemas []string
	for _, s := range r.file.Schemas {
		if schema := fromRoot(s.Schema); s.Paths.match(path) && schema != path {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

// SecretOptions returns the team's secret patterns and allow-list.
func (r *Rules) SecretOptions() secrets.Options {
	options := secrets.Options{AllowPath: r.file.Secrets.Allow.Paths.match}
	for _, p := range r.file.Secrets.Patterns {
		options.Patterns = append(options.Patterns, secrets.Pattern{Name: p.Name, Regexp: p.Pattern.Regexp})
	}
	for _, value := range r.file.Secrets.Allow.Values {
		options.AllowValues = append(options.AllowValues, value.Regexp)
	}
	return options
}

// Sensitive returns the triggers that any change to the file fires.
func (r *Rules) Sensitive(path string) []review.Trigger {
	var triggers []review.Trigger
	for _, t := range r.file.Triggers {
		if t.Sensitive.match(path) && !slices.Contains(triggers, t.Trigger) {
			triggers = append(triggers, t.Trigger)
		}
	}
	return triggers
}

// Exempt reports whether the team has switched a trigger off for the file.
func (r *Rules) Exempt(trigger review.Trigger, path string) bool {
	for _, t := range r.file.Triggers {
		if t.Trigger == trigger && t.Exempt.match(path) {
			return true
		}
	}
	return false
}
