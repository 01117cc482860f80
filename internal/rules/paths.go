package rules

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// paths are patterns as in .gitignore: the last that matches decides.
type paths []pathPattern

type pathPattern struct {
	// globs match the files that the pattern names, and those in the directories that it names.
	globs   []string
	negated bool
}

// windowsSeparator is a backslash that escapes nothing.
var windowsSeparator = regexp.MustCompile(`\\[\w.]`)

// UnmarshalText reads one pattern.
func (p *pathPattern) UnmarshalText(text []byte) error {
	pattern, negated := strings.CutPrefix(strings.TrimSpace(string(text)), "!")
	pattern, directory := strings.CutSuffix(pattern, "/")
	glob := fromRoot(pattern)
	switch {
	case windowsSeparator.MatchString(glob):
		return errors.New("separate directories with /")
	case !fs.ValidPath(glob) || glob == ".":
		return errors.New("must be a pattern inside the repository, such as vendor/, *.snap or docs/**/*.md")
	case !doublestar.ValidatePattern(glob):
		return errors.New(`has a [ or { that is not closed; write \[ or \{ to match one`)
	case strings.Count(glob, "{") > 4 || strings.Count(glob, "**") > 4:
		return errors.New("has more than four of { or **, which makes matching slow; split it")
	}
	if !strings.Contains(pattern, "/") {
		glob = "**/" + glob
	}
	*p = pathPattern{globs: []string{glob + "/*/**"}, negated: negated}
	if !directory {
		p.globs = append(p.globs, glob)
	}
	return nil
}

func (ps paths) match(path string) bool {
	for _, p := range slices.Backward(ps) {
		if slices.ContainsFunc(p.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) }) {
			return !p.negated
		}
	}
	return false
}

// cover is match for a list that narrows a rule: without one, the rule is for every
// file, and exceptions at its start are taken from every file.
func (ps paths) cover(path string) bool {
	if len(ps) == 0 || ps[0].negated {
		ps = append(paths{{globs: []string{"**"}}}, ps...)
	}
	return ps.match(path)
}

func fromRoot(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/")
}
