package secrets

import (
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// search finds what a regular expression finds, but tries it only where the text has
// one of the literals that every match opens with. Go's engine is slow to skip text.
type search struct {
	// openings is nil if a match may open with anything.
	openings *literals[struct{}]
	// anchored takes one character, which \b needs to see, and then the match as group 1.
	anchored, plain func() *regexp.Regexp
	// body is what every match holds, for a search without openings.
	body body
}

func newSearch(pattern string, tree *syntax.Regexp) *search {
	s := &search{plain: lazily(pattern), anchored: lazily(`\A(?s:.)(` + pattern + `)`), body: bodyOf(tree)}
	texts, _ := openings(tree)
	if !slices.ContainsFunc(texts, func(text string) bool { return len(text) < minLiteral }) {
		s.openings = new(literals[struct{}])
		for _, text := range texts {
			s.openings.put(text, struct{}{})
		}
	}
	return s
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// all is FindAllStringSubmatchIndex. lower is the text in lower case.
func (s *search) all(text, lower string) [][]int {
	var matches [][]int
	if s.openings == nil {
		for _, region := range s.body.regions(text) {
			for _, groups := range s.plain().FindAllStringSubmatchIndex(region.in(text), -1) {
				matches = append(matches, shift(groups, region.start))
			}
		}
		return matches
	}
	next, read := 0, 0
	for at := range s.openings.in(lower) {
		if at < next {
			continue
		}
		reader := &runesFrom{text: text, at: at - 1}
		groups := s.anchored().FindReaderSubmatchIndex(reader)
		// Attempts that each read far ahead would make the search quadratic.
		if read += reader.at - at; read > 2*len(text)+1024 {
			return s.plain().FindAllStringSubmatchIndex(text, -1)
		}
		next = at + 1
		if groups != nil {
			matches = append(matches, shift(groups[2:], at-1))
			next = max(next, groups[3])
		}
	}
	return matches
}

func shift(groups []int, by int) []int {
	for i, offset := range groups {
		if offset >= 0 {
			groups[i] += by
		}
	}
	return groups
}

// runesFrom reads a text from an offset, and shows how far it was read. A line end
// stands before the text.
type runesFrom struct {
	text string
	at   int
}

func (r *runesFrom) ReadRune() (char rune, size int, err error) {
	switch {
	case r.at < 0:
		char, size = '\n', 1
	case r.at >= len(r.text):
		return 0, 0, io.EOF
	default:
		char, size = utf8.DecodeRuneInString(r.text[r.at:])
	}
	r.at += size
	return char, size, nil
}

// maxOpenings bounds how many alternatives openings spells out.
const maxOpenings = 64

// openings lists lower-case texts, one of which opens every match. If whole is true,
// they are all that the expression matches.
func openings(re *syntax.Regexp) (texts []string, whole bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}, true
	case syntax.OpCharClass:
		return classOpenings(re.Rune)
	case syntax.OpEmptyMatch, syntax.OpWordBoundary:
		return []string{""}, true
	case syntax.OpCapture:
		return openings(re.Sub[0])
	case syntax.OpQuest:
		texts, whole = openings(re.Sub[0])
		return append(texts, ""), whole
	case syntax.OpAlternate:
		whole = true
		for _, sub := range re.Sub {
			more, all := openings(sub)
			texts, whole = append(texts, more...), whole && all
		}
		return texts, whole
	case syntax.OpConcat:
		return concatOpenings(re.Sub)
	default:
		return []string{""}, false
	}
}

func classOpenings(ranges []rune) (texts []string, whole bool) {
	for bounds := range slices.Chunk(ranges, 2) {
		for char := bounds[0]; char <= bounds[1]; char++ {
			if texts = append(texts, strings.ToLower(string(char))); len(texts) > 8 {
				return []string{""}, false
			}
		}
	}
	return texts, true
}

func concatOpenings(subs []*syntax.Regexp) (texts []string, whole bool) {
	texts = []string{""}
	for _, sub := range subs {
		tails, all := openings(sub)
		if len(texts)*len(tails) > maxOpenings {
			return texts, false
		}
		var longer []string
		for _, head := range texts {
			for _, tail := range tails {
				longer = append(longer, head+tail)
			}
		}
		slices.Sort(longer)
		if texts = slices.Compact(longer); !all {
			return texts, false
		}
	}
	return texts, true
}

// secretIn picks the secret from a match: the numbered group, else the first group
// that is not empty, else all of it.
func secretIn(groups []int, number int) span {
	if number > 0 && groups[2*number] >= 0 {
		return span{groups[2*number], groups[2*number+1]}
	}
	for group := range slices.Chunk(groups[2:], 2) {
		if group[0] < group[1] {
			return span{group[0], group[1]}
		}
	}
	return span{groups[0], groups[1]}
}
