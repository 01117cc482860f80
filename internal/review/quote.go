package review

import (
	"math"
	"strings"
	"unicode"
)

// minFragment is the shortest part of a line that counts as a quote. Anything
// shorter is found almost everywhere, so it proves nothing.
const minFragment = 6

// span is where a quote stands. It is whole if the quote covers its lines entirely.
type span struct {
	start, end int
	whole      bool
}

// Locate anchors a quote, ignoring differences in white space. Where the quote
// stands more than once it prefers changed lines, then lines that a hunk
// shows, then whole lines, then the place nearest to the hinted line.
func (d *Document) Locate(quote string, hint int) (anchor Anchor, whole, found bool) {
	best := math.MaxInt
	for _, side := range []Side{Head, Base} {
		shown := d.shown(side)
		for _, s := range findQuote(d.Version(side).Lines, quote) {
			visibility := s.visibility(shown)
			// The base counts only for what the change removes.
			if side == Base && visibility != changed {
				continue
			}
			if score := rank(side, s, visibility, hint); score < best {
				best, anchor, whole, found = score, d.At(side, s.start, s.end), s.whole, true
			}
		}
	}
	return anchor, whole, found
}

const (
	unseen = iota
	inContext
	changed
)

func (s span) visibility(shown map[int]int) int {
	visibility := unseen
	for n := s.start; n <= s.end; n++ {
		visibility = max(visibility, shown[n])
	}
	return visibility
}

// rank orders the places of a quote, lowest first. A visible place at exactly
// the hinted line is what the model meant, and beats all others.
func rank(side Side, s span, visibility, hint int) int {
	distance := max(s.start-hint, hint-s.end, 0)
	if distance == 0 && visibility != unseen && side == Head {
		return 0
	}
	class := (changed - visibility) * 4
	if side == Base {
		class += 2
	}
	if !s.whole {
		class++
	}
	const step = 1 << 24
	return (class+1)*step + min(distance, step-1)
}

// shown says how the hunks show each line of one side.
func (d *Document) shown(side Side) map[int]int {
	shown := map[int]int{}
	for _, hunk := range d.Hunks {
		for _, line := range hunk.Lines {
			shown[line.Number(side)] = inContext
			if line.Added() || line.Removed() {
				shown[line.Number(side)] = changed
			}
		}
	}
	return shown
}

type numbered struct {
	number int
	text   string
}

// significant drops blank lines and all white space.
func significant(lines []string) []numbered {
	kept := make([]numbered, 0, len(lines))
	for i, line := range lines {
		if text := squeeze(line); text != "" {
			kept = append(kept, numbered{i + 1, text})
		}
	}
	return kept
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

// findQuote lists every place where the quote stands in lines. The quote may
// start within its first line and stop within its last.
func findQuote(lines []string, quote string) []span {
	want := significant(strings.Split(quote, "\n"))
	if len(want) == 0 {
		return nil
	}
	fragments := len(squeeze(quote)) >= minFragment
	have := significant(lines)
	var spans []span
	for i := 0; i+len(want) <= len(have); i++ {
		window := have[i : i+len(want)]
		if matches, whole := compare(window, want); matches && (whole || fragments) {
			spans = append(spans, span{window[0].number, window[len(window)-1].number, whole})
		}
	}
	return spans
}

func compare(have, want []numbered) (matches, whole bool) {
	whole = true
	for i := range want {
		h, w := have[i].text, want[i].text
		first, last := i == 0, i == len(want)-1
		switch {
		case h == w:
		case first && last && strings.Contains(h, w), first && strings.HasSuffix(h, w), last && strings.HasPrefix(h, w):
			whole = false
		default:
			return false, false
		}
	}
	return true, whole
}
