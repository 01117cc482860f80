package secrets

import (
	"github.com/betterleaks/betterleaks/detect/codec"
)

const (
	// decodeDepth is enough for a registry password in a Kubernetes Secret, which is in base64 twice.
	decodeDepth = 2
	// minEncoded is the length of the shortest token in base64.
	minEncoded = 24
)

// encodedHits finds secrets in base64, hex, percent and Unicode escapes. What it
// masks is the encoded text.
func encodedHits(text string, depth int) []hit {
	var hits []hit
	for run := nextRun(text, 0, escape, minEncoded); run.end > 0; run = nextRun(text, run.end, escape, minEncoded) {
		decoded, segments := codec.NewDecoder().Decode(run.in(text), nil)
		if len(segments) == 0 {
			continue
		}
		for _, h := range builtInHits("", decoded, depth-1) {
			if len(h.parts) == 0 {
				continue
			}
			inner := h.extent()
			if within := codec.SegmentsWithDecodedOverlap(segments, inner.start, inner.end); len(within) > 0 {
				outer := codec.AdjustMatchIndex(within, []int{inner.start, inner.end})
				h.parts = lineParts(text, span{run.start + max(outer[0], 0), min(run.start+outer[1], run.end)})
				hits = append(hits, h)
			}
		}
	}
	return hits
}
