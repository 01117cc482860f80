package secrets

import (
	"iter"
	"slices"
)

// minLiteral is the length of the shortest text that literals can find.
const minLiteral = 3

// literals finds many fixed texts in one pass. Unlike an automaton it costs next to
// nothing to build, and can grow between searches.
type literals[T any] struct {
	// opens has a bit for the first three bytes of each text.
	opens   [1 << 10]uint64
	lengths map[uint16][]int
	values  map[string]T
}

func opening(text string) uint16 {
	return uint16(text[0])<<10 ^ uint16(text[1])<<5 ^ uint16(text[2])
}

func (l *literals[T]) put(text string, value T) {
	if len(text) < minLiteral {
		return
	}
	if l.values == nil {
		l.lengths, l.values = map[uint16][]int{}, map[string]T{}
	}
	key := opening(text)
	l.opens[key/64] |= 1 << (key % 64)
	if !slices.Contains(l.lengths[key], len(text)) {
		l.lengths[key] = append(l.lengths[key], len(text))
	}
	l.values[text] = value
}

// in yields the offset and value of every occurrence, by offset.
func (l *literals[T]) in(text string) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		if len(l.values) == 0 {
			return
		}
		for at := l.next(text, 0); at >= 0; at = l.next(text, at+1) {
			for _, length := range l.lengths[opening(text[at:])] {
				if at+length > len(text) {
					continue
				}
				if value, ok := l.values[text[at:at+length]]; ok && !yield(at, value) {
					return
				}
			}
		}
	}
}

// next returns the first offset, from at on, where a text may open, or -1.
func (l *literals[T]) next(text string, at int) int {
	for ; at+minLiteral <= len(text); at++ {
		if key := opening(text[at : at+minLiteral]); l.opens[key/64]&(1<<(key%64)) != 0 {
			return at
		}
	}
	return -1
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		lower[i] = lowerCase[c]
	}
	return string(lower)
}

var lowerCase = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
		if 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()
