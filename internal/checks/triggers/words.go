package triggers

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazy compiles a pattern at its first use, since most changes need none.
// White space in it only serves the reader.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.Join(strings.Fields(pattern), ""))
	})
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func lower(c byte) byte {
	if isUpper(c) {
		return c + 'a' - 'A'
	}
	return c
}

// startsWord reports whether a new word starts inside a name, as at the T of csrfToken and CSRFToken.
func startsWord(text string, i int) bool {
	if i == 0 || !isUpper(text[i]) {
		return false
	}
	before := text[i-1]
	return isLower(before) || (isUpper(before) || isDigit(before)) && i+1 < len(text) && isLower(text[i+1])
}

// words yields the runs of letters in lower case, and splits names. The slice is reused.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := make([]byte, 0, 32)
		for i := 0; i <= len(text); i++ {
			letter := i < len(text) && isLower(lower(text[i]))
			if len(word) > 0 && (!letter || startsWord(text, i)) {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			if letter {
				word = append(word, lower(text[i]))
			}
		}
	}
}

// snake writes hasRole, HasRole and HAS_ROLE as has_role, so that one pattern serves
// every language. It splits text where like has its words, which keeps the two aligned.
func snake(text, like string) string {
	out := make([]byte, 0, len(text)+len(text)/8)
	for i := range len(text) {
		if startsWord(like, i) {
			out = append(out, '_')
		}
		out = append(out, lower(text[i]))
	}
	return string(out)
}

// squeeze drops what a formatter may change.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\r\n,;'\"`(){}\\", r) {
			return -1
		}
		return r
	}, code)
}

// holdsAny reports whether a text has any of the parts, in any letter case.
func holdsAny(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
