package triggers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/code"
)

// maxLine is the length past which a line is data or minified code.
const maxLine = 2000

// reach says where a sign is looked for.
type reach int

const (
	// The zero value is for a match that starts outside the strings of a program.
	_ reach = iota
	// anywhere takes in strings, scripts and configuration.
	anywhere
	// inNames is for the names of functions. The site is the whole function.
	inNames
	// asOutcome is like the zero value, and the site takes in the condition that leads to the match.
	asOutcome
)

// sign is a way to recognise sensitive code.
type sign struct {
	what string
	// words lists words of which a match has at least one. Only lines with one are matched.
	words string
	// pattern sees a line in snake case.
	pattern func() *regexp.Regexp
	// topic, if set, lists words of which the file must have one, for names with several meanings.
	topic   string
	reach   reach
	when    occasion
	harmful bool
}

// signs are the signs of one trigger. On one line, the first that matches counts.
type signs struct {
	list   []sign
	byWord func() map[string][]int
}

func newSigns(list ...sign) *signs {
	return &signs{list: list, byWord: sync.OnceValue(func() map[string][]int {
		index := map[string][]int{}
		for i, s := range list {
			for word := range strings.FieldsSeq(s.words) {
				index[word] = append(index[word], i)
			}
		}
		return index
	})}
}

func (g *signs) applies(f *file) bool {
	if f.syntax == nil || f.Skipped {
		return false
	}
	for word := range g.byWord() {
		if f.nearby()[word] {
			return true
		}
	}
	return false
}

// candidates returns the signs that a text has a word of, in their order.
func (g *signs) candidates(text string) []int {
	var found []int
	index := g.byWord()
	for word := range words(text) {
		found = append(found, index[string(word)]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (g *signs) sites(s *source) []site {
	sites, inside := g.functions(s)
	for i := 0; i < len(s.code); i++ {
		if end, ok := s.importEnd(i); ok {
			i = end
			continue
		}
		if len(s.code[i]) > maxLine {
			continue
		}
		for _, n := range g.candidates(s.code[i]) {
			if found, ok := g.list[n].match(s, i); ok {
				if !inside[i] || found.harmful {
					sites = append(sites, found)
				}
				break
			}
		}
	}
	return sites
}

// functions returns the functions with a telling name, and marks their lines.
func (g *signs) functions(s *source) (sites []site, inside []bool) {
	inside = make([]bool, len(s.code))
	for _, d := range s.Declarations {
		if !s.file.syntax.program || d.Start < 1 || d.End <= d.Start || d.End > len(s.code) || inside[d.Start-1] {
			continue
		}
		name := d.Name[strings.LastIndexAny(d.Name, ".:# ")+1:]
		for _, n := range g.candidates(name) {
			if sign := &g.list[n]; sign.reach == inNames && sign.pattern().MatchString(snake(name, name)) && sign.onTopic(s) {
				body := slices.DeleteFunc(slices.Clone(s.code[d.Start-1:d.End]), isLogging)
				sites = append(sites, sign.site(s, d.Start-1, d.End-1, strings.Join(body, "")))
				for i := d.Start - 1; i < d.End; i++ {
					inside[i] = true
				}
				break
			}
		}
	}
	return sites, inside
}

func isLogging(line string) bool {
	return hasPrefix(strings.TrimSpace(line), "log.", "logger.", "logging.", "slog.", "klog.", "console.", "LOG.", "Rails.logger.")
}

func (g *sign) onTopic(s *source) bool {
	return g.topic == "" || slices.ContainsFunc(strings.Fields(g.topic), func(word string) bool { return s.mentions()[word] })
}

func (g *sign) site(s *source, first, last int, code string) site {
	return site{source: s, start: first + 1, end: last + 1, what: g.what, text: squeeze(code), when: g.when, harmful: g.harmful}
}

// match looks for the sign on the line with index i.
func (g *sign) match(s *source, i int) (site, bool) {
	if g.reach == inNames || g.reach != anywhere && !s.file.syntax.program {
		return site{}, false
	}
	line, bare := snake(s.code[i], s.code[i]), snake(s.bare[i], s.code[i])
	matches := g.pattern().FindAllStringIndex(line, -1)
	n := slices.IndexFunc(matches, func(at []int) bool { return g.reach == anywhere || bare[at[0]] == line[at[0]] })
	if n < 0 || !g.onTopic(s) {
		return site{}, false
	}
	from, to := matches[n][0], matches[n][1]
	if g.reach == asOutcome {
		if first := s.conditionBefore(i); first >= 0 {
			last := s.statementEnd(first)
			return g.site(s, first, max(i, last), strings.Join(s.code[first:last+1], "")), true
		}
		return g.site(s, i, i, line[from:to]), true
	}
	last := s.statementEnd(i)
	code, outline := strings.Join(s.code[i:last+1], "\n"), strings.Join(s.bare[i:last+1], "\n")
	if !g.harmful && decides().MatchString(bare) {
		return g.site(s, i, last, code), true
	}
	// The rest of the statement may change freely: only the match and its arguments count.
	end := argumentsEnd(snake(outline, code), from, to)
	code = snake(code, code)
	return g.site(s, i, i+strings.Count(code[:end], "\n"), code[from:end]), true
}

var (
	decides   = lazy(`^\W*(else\s*|el|els)?if\b | \bunless\b | \sif\s | && | \|\| | ^\s*(return|guard|assert|and|or)\s.*(!|\bnot\b|\band\b|\bor\b)`)
	condition = lazy(`^\W*(else\s*|el|els)?if\b | \bunless\b | \sif\s | ^\s*guard\s`)
)

// argumentsEnd extends a match over the brackets that it opens, or that follow it.
func argumentsEnd(bare string, from, to int) int {
	depth := 0
	for i := from; i < len(bare); i++ {
		switch c := bare[i]; {
		case c == '(' || c == '[':
			depth++
		case depth > 0 && (c == ')' || c == ']'):
			depth--
		case depth == 0 && i >= to:
			return i
		}
	}
	return len(bare)
}

// denialDistance is how many lines may lie between a condition and its outcome.
const denialDistance = 3

// conditionBefore returns the index of the condition that leads to the line with index i, or -1.
func (s *source) conditionBefore(i int) int {
	for j := i; j >= max(0, i-denialDistance); j-- {
		if (j == i || code.Indent(s.bare[j]) < code.Indent(s.bare[i])) && condition().MatchString(s.bare[j]) {
			return j
		}
	}
	return -1
}

// importEnd finds the end of an import that starts at index i. An import only mentions names.
func (s *source) importEnd(i int) (end int, ok bool) {
	line := s.bare[i]
	if strings.HasSuffix(s.file.Path, ".go") || !s.file.syntax.program {
		return i, false // there, the import is all that tells crypto/rand from math/rand
	}
	if !hasPrefix(line, "import ", "from ", "use ", "pub use ", "using ", "export {", "module.exports") && !strings.Contains(line, "= require(") {
		return i, false
	}
	if strings.HasPrefix(line, "module.exports") && strings.ContainsAny(s.bare[min(i+1, len(s.bare)-1)], "(:") {
		return i, false
	}
	if hasSuffix(strings.TrimSpace(line), "{", "(") {
		for i+1 < len(s.bare) && !strings.ContainsAny(s.bare[i+1], "(){}") {
			i++
		}
	}
	return i, true
}
