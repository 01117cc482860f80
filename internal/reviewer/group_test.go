package reviewer

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

var (
	cartPart = review.Part{Path: "cart.go", To: 1, Tokens: 40}
	authPart = review.Part{Path: "auth.go", To: 1, Tokens: 150, Risk: 9}
	testPart = review.Part{Path: "cart_test.go", To: 1, Tokens: 40}
)

func newGroupJob() *job {
	j := newJob()
	j.Kind, j.Settings.SliceTokens = review.KindGroup, 100
	j.Slices = []review.Slice{{Parts: []review.Part{cartPart}}, {Parts: []review.Part{authPart}}, {Parts: []review.Part{testPart}}}
	return j
}

func TestAnExactCoverReplacesThePlanRiskiestFirst(t *testing.T) {
	out, _ := newGroupJob().output(t, `{"groups":[[1,"3"],[],[2]]}`)
	NewWithT(t).Expect(out).To(Equal(review.Output{Slices: []review.Slice{
		{Name: "review-1", Parts: []review.Part{authPart}}, {Name: "review-2", Parts: []review.Part{cartPart, testPart}},
	}}))
}

func TestAnyOtherGroupingLeavesThePlan(t *testing.T) {
	for groups, want := range map[string]string{
		`[[1,3]]`:         `drops part of "auth.go"`,
		`[]`:              `drops part of "cart.go"`,
		`[1,2,3]`:         "drops",
		`[[1,3],[2],[3]]`: `repeats part of "cart_test.go"`,
		`[[1,3],[2],[4]]`: "invents",
		`[[0,1,3],[2]]`:   "invents",
		`[["cart.go"]]`:   "invents",
		`[[1,2,3]]`:       "230 tokens, above the limit of 100",
	} {
		t.Run(groups, func(t *testing.T) {
			g := NewWithT(t)
			out, _ := newGroupJob().output(t, `{"groups":`+groups+`}`)
			g.Expect(out.Failure).To(MatchError(ContainSubstring(want)))
			g.Expect(out.Slices).To(BeEmpty())
		})
	}
}
