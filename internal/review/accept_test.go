package review_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func accept(t *testing.T, spoil func(*review.Result)) (*review.Result, error) {
	t.Helper()
	documents := []review.Document{cart()}
	f, err := review.Admit(claim(), review.SourceReviewer, documents)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	result := &review.Result{Files: []review.Reading{{Path: "cart.go"}}, Findings: []review.Finding{f}}
	spoil(result)
	s := planned("cart.go")
	out, err := s.Accept(s.Pending()[0], review.Output{Result: result, Plan: &review.Plan{}}, documents, func(string) []string { return documents[0].Head.Lines })
	NewWithT(t).Expect(out.Plan).To(BeNil(), "a review task cannot replace the plan")
	return out.Result, err
}

func TestAcceptRefusesWhatATaskMayNotSay(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*review.Result)
		want  string
	}{
		"a file left out":   {func(r *review.Result) { r.Files = nil }, "each file of the slice"},
		"a sibling's file":  {func(r *review.Result) { r.Files = append(r.Files, review.Reading{Path: "b.go"}) }, "each file of the slice"},
		"an invented quote": {func(r *review.Result) { r.Findings[0].Quote = "panic()" }, "not at its lines"},
		"a moved finding":   {func(r *review.Result) { r.Findings[0].StartLine = 1 }, "not at its lines"},
		"another file":      {func(r *review.Result) { r.Findings[0].Path = "b.go" }, "not in the slice"},
		"a block":           {func(r *review.Result) { r.Findings[0].Blocking = true }, "poses as"},
		"a check's name":    {func(r *review.Result) { r.Findings[0].Source = "secrets" }, "poses as"},
		"a negative count":  {func(r *review.Result) { r.Dropped.Serious = -1 }, "impossible"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := accept(t, tc.spoil)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(tc.want)))
		})
	}
}

func TestAcceptChecksARefutationAgain(t *testing.T) {
	for name, tc := range map[string]struct {
		quote   string
		trigger review.Trigger
		refuted bool
	}{
		"with proof":    {quote: "sum += items[i].Price", refuted: true},
		"without proof": {quote: "if i == len(items) {"},
		"of a trigger":  {quote: "sum += items[i].Price", trigger: review.TriggerMoney},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result, err := accept(t, func(r *review.Result) {
				r.Findings[0].Trigger = tc.trigger
				r.Findings[0].Verification = &review.Verification{Outcome: review.Refuted, Path: "cart.go", Quote: tc.quote}
			})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(result.Findings[0].Refuted()).To(Equal(tc.refuted))
		})
	}
}
