package secrets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

const (
	ruleNamePattern = `[a-z0-9][a-z0-9.-]{0,63}`
	// contextBytes is how much of its line identifies a value that is too plain to stand alone.
	contextBytes = 12
)

// MaskPattern matches what stands in for a secret.
var MaskPattern = regexp.MustCompile(regexp.QuoteMeta(review.MaskPrefix) + ruleNamePattern + `\]`)

// needle says which part of a remembered text is the secret.
type needle struct {
	rule   string
	secret span
}

// remember stores a value such as "postgres" together with the text that made it a
// password, so that the same word elsewhere stays readable.
func (s *Scanner) remember(text string, hits []hit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range hits {
		for _, part := range h.parts {
			whole := part
			if value := part.in(text); len(value) < 8 || !h.provider && !distinctive(value) {
				whole = inContext(text, part)
			}
			found := needle{h.rule, span{part.start - whole.start, part.end - whole.start}}
			// The choice between two names must not depend on which file was scanned first.
			if old, ok := s.known.values[whole.in(text)]; !ok || found.rule < old.rule {
				s.known.put(strings.Clone(whole.in(text)), found)
			}
		}
	}
}

// inContext widens a span to the text before it on its line. Where there is none, as
// on the last line of a key, it takes what follows.
func inContext(text string, s span) span {
	wide := lineAround(text, s, contextBytes, 0)
	if strings.TrimSpace(text[wide.start:s.start]) == "" {
		wide.end = min(len(text), s.end+contextBytes)
	}
	if wide.end-wide.start < minLiteral {
		wide.start = max(0, wide.end-minLiteral)
	}
	return wide
}

// lineAround widens a span by at most so many bytes, within its lines.
func lineAround(text string, s span, before, after int) span {
	start, end := max(0, s.start-before), min(len(text), s.end+after)
	start += strings.LastIndexByte(text[start:s.start], '\n') + 1
	if i := strings.IndexByte(text[s.end:end], '\n'); i >= 0 {
		end = s.end + i
	}
	return span{start, end}
}

// Redact masks every remembered value, and keeps the number of lines.
func (s *Scanner) Redact(text string) string {
	places := s.places(text)
	if len(places) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, place := range places {
		if place.secret.start >= done {
			masked.WriteString(text[done:place.secret.start])
			masked.WriteString(review.MaskPrefix + place.rule + "]")
		}
		done = max(done, place.secret.end)
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// places finds the remembered values in a text, in order, the longer first.
func (s *Scanner) places(text string) []needle {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var places []needle
	for at, n := range s.known.in(text) {
		places = append(places, needle{n.rule, span{at + n.secret.start, at + n.secret.end}})
	}
	slices.SortStableFunc(places, func(a, b needle) int {
		return cmp.Or(cmp.Compare(a.secret.start, b.secret.start), cmp.Compare(b.secret.end, a.secret.end))
	})
	return places
}

// withoutMasks drops what only a mask made look like a secret, as in password = "[MASKED:…]".
// A token that someone dressed up as a mask is still a token.
func withoutMasks(text string, hits []hit) []hit {
	if len(hits) == 0 {
		return nil
	}
	masks := MaskPattern.FindAllStringIndex(text, -1)
	return slices.DeleteFunc(hits, func(h hit) bool {
		whole := h.extent()
		i, _ := slices.BinarySearchFunc(masks, whole.start+1, func(mask []int, at int) int { return cmp.Compare(mask[1], at) })
		if i == len(masks) || masks[i][0] >= whole.end {
			return false
		}
		return !h.provider || strings.Contains(h.value(text), review.MaskPrefix)
	})
}
