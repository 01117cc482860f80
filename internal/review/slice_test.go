package review_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func TestExactCover(t *testing.T) {
	files := []review.File{{Path: "a", Hunks: 3}, {Path: "b", Hunks: 1}, {Path: "logo.png", Skipped: "binary"}}
	part := func(path string, from, to int) review.Part { return review.Part{Path: path, From: from, To: to} }
	for name, tc := range map[string]struct {
		groups [][]review.Part
		want   string
	}{
		"whole files":    {groups: [][]review.Part{{part("a", 0, 3), part("b", 0, 1)}}},
		"a split file":   {groups: [][]review.Part{{part("a", 1, 3)}, {part("b", 0, 1), part("a", 0, 1)}}},
		"a dropped file": {[][]review.Part{{part("a", 0, 3)}}, `drop part of "b"`},
		"a gap":          {[][]review.Part{{part("a", 0, 1), part("a", 2, 3), part("b", 0, 1)}}, `drop part of "a"`},
		"a repeat":       {[][]review.Part{{part("a", 0, 3), part("b", 0, 1)}, {part("b", 0, 1)}}, `repeat part of "b"`},
		"too many hunks": {[][]review.Part{{part("a", 0, 4), part("b", 0, 1)}}, `invent part of "a"`},
		"a skipped file": {[][]review.Part{{part("a", 0, 3), part("b", 0, 1), part("logo.png", 0, 1)}}, "not a file to review"},
		"an empty slice": {[][]review.Part{{part("a", 0, 3), part("b", 0, 1)}, {}}, "hold a file"},
	} {
		t.Run(name, func(t *testing.T) {
			err := review.ExactCover(files, review.NewSlices(tc.groups))
			if tc.want == "" {
				NewWithT(t).Expect(err).NotTo(HaveOccurred())
			} else {
				NewWithT(t).Expect(err).To(MatchError(ContainSubstring(tc.want)))
			}
		})
	}
}

func TestTheRiskiestSliceIsFirst(t *testing.T) {
	slices := review.NewSlices([][]review.Part{{{Path: "docs", Risk: 1}}, {{Path: "util"}, {Path: "auth", Risk: 9}}})
	NewWithT(t).Expect(slices[0]).To(And(HaveField("Name", "review-1"), HaveField("Paths()", []string{"util", "auth"})))
}

func TestTheCompletenessGateNamesWhatIsLeftOut(t *testing.T) {
	g := NewWithT(t)
	files, topics := review.Account{Files: []string{"a"}, BlastRadius: "None.", Tests: " "}.Gaps([]string{"a", "b"})
	g.Expect(files).To(Equal([]string{"b"}))
	g.Expect(topics).To(Equal([]string{"tests", "guard symmetry"}))
}
