package triggers

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// maxStatement is how many lines of one statement are compared.
const maxStatement = 12

// file is a File whose two sides are read when a trigger first asks for them.
type file struct {
	File
	// syntax is nil for a file that is neither code nor configuration.
	syntax     *syntax
	base, head func() *source
	// nearby holds the words in and around the changed lines.
	nearby func() map[string]bool
}

func newFile(changed File) *file {
	f := &file{File: changed, syntax: syntaxOf(changed.Path)}
	f.base = sync.OnceValue(func() *source { return newSource(f, review.Base) })
	f.head = sync.OnceValue(func() *source { return newSource(f, review.Head) })
	f.nearby = sync.OnceValue(f.nearbyWords)
	return f
}

func (f *file) nearbyWords() map[string]bool {
	found := map[string]bool{}
	add := func(text string) {
		for word := range words(text) {
			if !found[string(word)] {
				found[string(word)] = true
			}
		}
	}
	for _, side := range []review.Side{review.Base, review.Head} {
		version, changed := f.Version(side), f.changedLines(side)
		// before[n] counts the changed lines among the first n.
		before := make([]int, len(changed))
		for n := 1; n < len(changed); n++ {
			before[n] = before[n-1]
			if changed[n] {
				before[n]++
			}
		}
		touched := func(from, to int) bool {
			return before[min(max(to, 0), len(before)-1)] > before[min(max(from-1, 0), len(before)-1)]
		}
		for i, line := range version.Lines {
			if touched(i+1-denialDistance, i+maxStatement) {
				add(line)
			}
		}
		for _, d := range version.Declarations {
			if touched(d.Start, d.End) {
				add(d.Name)
			}
		}
	}
	return found
}

// changedLines is indexed by line number.
func (f *file) changedLines(side review.Side) []bool {
	changed := make([]bool, len(f.Version(side).Lines)+1)
	for _, hunk := range f.Hunks {
		for _, line := range hunk.Lines {
			if n := line.Number(side); n > 0 && n < len(changed) && (line.Added() || line.Removed()) {
				changed[n] = true
			}
		}
	}
	return changed
}

// source is one side of a file.
type source struct {
	review.Version
	file *file
	side review.Side
	// code is the lines with their comments blanked, and bare has the strings blanked too.
	code, bare []string
	changed    []bool
	// owners names the function or the route of each line.
	owners []string
	names  map[string]bool
	// mentions holds every word of the code and of the path.
	mentions func() map[string]bool
}

func newSource(f *file, side review.Side) *source {
	s := &source{Version: f.Version(side), file: f, side: side, changed: f.changedLines(side)}
	if len(s.Lines) > 0 {
		s.code, s.bare = f.syntax.strip(s.Lines)
	}
	// A document leaves out the base's declarations if no line is removed, and the sides must compare alike.
	if side == review.Base && len(s.Declarations) == 0 && len(f.Head.Declarations) > 0 {
		s.Declarations = code.Parse(cmp.Or(f.OldPath, f.Path), strings.Join(s.Lines, "\n")).Spans()
	}
	s.findOwners()
	s.mentions = sync.OnceValue(func() map[string]bool {
		found := map[string]bool{}
		for word := range words(f.Path + "\n" + strings.Join(s.code, "\n")) {
			found[string(word)] = true
		}
		return found
	})
	return s
}

func (s *source) other() *source {
	if s.side == review.Base {
		return s.file.head()
	}
	return s.file.base()
}

func (s *source) owner(line int) string { return s.owners[line-1] }

// has reports whether this side has the owner. The nameless owner is the file itself.
func (s *source) has(owner string) bool { return s.names[owner] }

func (s *source) findOwners() {
	s.owners, s.names = make([]string, len(s.code)), map[string]bool{"": len(s.code) > 0}
	outerFirst := slices.SortedStableFunc(slices.Values(s.Declarations), func(a, b review.Declaration) int {
		return cmp.Compare(b.End-b.Start, a.End-a.Start)
	})
	for _, d := range outerFirst {
		s.names[d.Name] = true
		for i := max(d.Start-1, 0); i < min(d.End, len(s.owners)); i++ {
			s.owners[i] = d.Name
		}
	}
	for i, v := range slices.Backward(s.code) {
		line := strings.TrimSpace(v)
		if hasPrefix(line, "@", "[", "#[") && i+1 < len(s.code) {
			s.owners[i] = s.owners[i+1] // an annotation belongs to what follows it
		} else if route := routeOf(line); route != "" {
			s.owners[i], s.names[route] = route, true
		}
	}
}

// routeOf returns `app.get("/orders` for a line that starts so, and otherwise nothing.
func routeOf(line string) string {
	open := strings.IndexByte(line, '(')
	if open < 0 || !hasPrefix(line[open+1:], `"/`, `'/`, `"GET /`, `"POST /`, `"PUT /`, `"PATCH /`, `"DELETE /`) {
		return ""
	}
	path, _, _ := strings.Cut(line[open+2:], line[open+1:open+2])
	return line[:open] + " " + path
}

// statementEnd returns the index of the last line of the statement that starts at index i.
func (s *source) statementEnd(i int) int {
	depth, last := 0, min(i+maxStatement, len(s.bare))-1
	for ; i < last; i++ {
		line := strings.TrimSpace(s.bare[i])
		depth += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
		joined := hasSuffix(line, "&&", "||", "\\") || hasPrefix(strings.TrimSpace(s.bare[i+1]), "&&", "||")
		if depth <= 0 && !joined {
			break
		}
	}
	return i
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(text, s) })
}
