// Package secrets finds credentials in text and masks them.
//
// The rules and their filters are those of betterleaks. The search is our own,
// because it is on every review's path: a rule is compiled only once one of its
// keywords is seen, and tried only where a match can start.
package secrets

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/review"
)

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
type Scanner struct {
	options Options

	mu    sync.RWMutex
	known literals[needle]
}

var (
	ruleName = regexp.MustCompile(`^` + ruleNamePattern + `$`)
	// salt keeps a weak password from being guessed by its digest.
	salt = rand.Text()
)

// New makes a Scanner. It is cheap: the built-in rules load on first use.
func New(options Options) (*Scanner, error) {
	for _, pattern := range options.Patterns {
		if !ruleName.MatchString(pattern.Name) || pattern.Regexp == nil {
			return nil, fmt.Errorf("the secret pattern %q needs a regular expression, and a name of lower-case letters, digits and dashes", pattern.Name)
		}
	}
	return &Scanner{options: options}, nil
}

// Scan returns the secrets in a file's text, in order, and remembers their
// values. The path, which may be empty, never hides a provider-shaped secret.
func (s *Scanner) Scan(path, text string) []Match {
	hits := detectAll(path, text, s.options.Patterns)
	if len(hits) == 0 {
		return nil
	}
	s.remember(text, hits)

	allowedPath := s.options.AllowPath != nil && s.options.AllowPath(path)
	matches := make([]Match, len(hits))
	line, counted := 1, 0
	for i, h := range hits {
		whole := h.extent()
		line += strings.Count(text[counted:whole.start], "\n")
		counted = whole.start
		value := h.value(text)
		matches[i] = Match{
			Rule: h.rule, Provider: h.provider, Digest: review.Digest(salt, value),
			StartLine: line, EndLine: line + strings.Count(whole.in(text), "\n"),
			Allowed: allowedPath || slices.ContainsFunc(s.options.AllowValues, func(allow *regexp.Regexp) bool {
				return allow.MatchString(value)
			}),
		}
	}
	return matches
}

// Mask scans a text and redacts it.
func (s *Scanner) Mask(path, text string) string {
	s.Scan(path, text)
	return s.Redact(text)
}

// Mask masks what the built-in rules find, and remembers nothing.
func Mask(text string) string {
	return new(Scanner).Mask("", text)
}

// span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

// hit is a secret in a text.
type hit struct {
	rule     string
	provider bool
	// parts are what to mask, in order. None is empty or holds a line end.
	parts []span
}

func (h hit) extent() span { return span{h.parts[0].start, h.parts[len(h.parts)-1].end} }

func (h hit) value(text string) string {
	var value strings.Builder
	for _, part := range h.parts {
		value.WriteString(part.in(text))
	}
	return value.String()
}

// detectAll gives each secret once, by position.
func detectAll(path, text string, patterns []Pattern) []hit {
	var hits []hit
	for _, pattern := range patterns {
		for _, groups := range pattern.Regexp.FindAllStringSubmatchIndex(text, -1) {
			hits = append(hits, hit{rule: pattern.Name, provider: true, parts: lineParts(text, secretIn(groups, 0))})
		}
	}
	hits = append(hits, builtInHits(path, text, decodeDepth)...)
	hits = append(hits, kubernetesSecrets(text)...)
	hits = slices.DeleteFunc(hits, func(h hit) bool { return len(h.parts) == 0 })
	return distinct(withoutMasks(text, hits))
}

// distinct sorts the hits, and drops each that lies within another that is at least as sure.
func distinct(hits []hit) []hit {
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.extent().start, b.extent().start), cmp.Compare(b.extent().end, a.extent().end))
	})
	var kept []hit
	for _, h := range hits {
		if len(kept) == 0 {
			kept = append(kept, h)
			continue
		}
		switch last := &kept[len(kept)-1]; {
		case h.extent().end > last.extent().end || len(last.parts) > 1:
			kept = append(kept, h)
		case h.provider && !last.provider:
			last.rule, last.provider = h.rule, true
		}
	}
	return kept
}

// lineParts cuts a span at line ends, so that masking it keeps the lines.
func lineParts(text string, s span) []span {
	var parts []span
	for line := range strings.Lines(s.in(text)) {
		if value := strings.TrimSpace(line); value != "" {
			start := s.start + strings.Index(line, value)
			parts = append(parts, span{start, start + len(value)})
		}
		s.start += len(line)
	}
	return parts
}
