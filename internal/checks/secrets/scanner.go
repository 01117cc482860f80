// Package secrets finds credentials in text and masks them.
package secrets

import "regexp"

// Options are a repository's own additions to the built-in rules.
type Options struct {
	Patterns []Pattern
	// AllowValues and AllowPath mark matches as Allowed. They are masked all the same.
	AllowValues []*regexp.Regexp
	AllowPath   func(path string) bool
}

// Pattern is a kind of secret that the built-in rules do not know. Its first
// group, or else its whole match, is the secret.
type Pattern struct {
	Name   string
	Regexp *regexp.Regexp
}

// Match is one secret in a text. It never holds the value.
type Match struct {
	Rule string
	// StartLine and EndLine count from 1, and both belong to the match.
	StartLine, EndLine int
	// Provider is true for a value with a shape that its issuer documents, and
	// false for one that only looks random and stands beside a telling name.
	Provider bool
	// Allowed is true if the allow-list covers the match.
	Allowed bool
	// Digest is the same for equal values, within one process.
	Digest string
}

// Scanner finds secrets and remembers them. It is safe for concurrent use.
type Scanner struct{ options Options }

// New makes a Scanner.
func New(options Options) (*Scanner, error) { return &Scanner{options: options}, nil }

// Scan returns the secrets in a file's text, in order, and remembers their values.
func (s *Scanner) Scan(path, text string) []Match { return nil }

// Redact masks every remembered value, and keeps the number of lines.
func (s *Scanner) Redact(text string) string { return text }

// Mask scans a text and redacts it.
func (s *Scanner) Mask(path, text string) string { return text }

// Mask masks what the built-in rules find, and remembers nothing.
func Mask(text string) string { return text }
