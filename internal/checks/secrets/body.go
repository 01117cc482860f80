package secrets

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	// minBody is the length from which a run of a token's alphabet is rare in code.
	minBody = 16
	// bodyMargin is more than any rule reads on either side of a body.
	bodyMargin = 512
)

// body is the random part of a token: a run of at least so many bytes of a class or those above it.
type body struct {
	least  class
	length int
}

// bodyOf returns the longest body that every match has. Its length is 0 if there is none.
func bodyOf(re *syntax.Regexp) (longest body) {
	switch {
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
		for _, sub := range re.Sub {
			if b := bodyOf(sub); b.length > longest.length {
				longest = b
			}
		}
	case re.Op == syntax.OpRepeat && re.Min >= minBody && re.Sub[0].Op == syntax.OpCharClass:
		least := upper
		// Past ASCII, a token's alphabet has only what case folding adds to it.
		for bounds := range slices.Chunk(re.Sub[0].Rune, 2) {
			for char := bounds[0]; char <= min(bounds[1], utf8.RuneSelf-1); char++ {
				least = min(least, classOf[char])
			}
		}
		if least != other {
			return body{least, re.Min}
		}
	}
	return longest
}

// regions returns the parts of a text that can hold a match, in order and apart.
func (b body) regions(text string) []span {
	if b.length == 0 {
		return []span{{0, len(text)}}
	}
	var regions []span
	for run := nextRun(text, 0, b.least, b.length); run.end > 0; run = nextRun(text, run.end, b.least, b.length) {
		region := span{max(0, run.start-bodyMargin), min(len(text), run.end+bodyMargin)}
		if last := len(regions) - 1; last >= 0 && region.start <= regions[last].end {
			regions[last].end = region.end
		} else {
			regions = append(regions, region)
		}
	}
	return regions
}
