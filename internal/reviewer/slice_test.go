package reviewer

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
)

func TestACutOrEmptyReplyIsNeverClean(t *testing.T) {
	for name, reply := range map[string]model.Reply{"cut off": cutOff, "empty": {Text: " \n"}} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result, s := newJob(cart()).run(t, reply, finding(claim(nil)))
			g.Expect(s.requests[1].MaxOutputTokens).To(Equal(4096))
			g.Expect(result.Findings).To(HaveLen(1))

			result, _ = newJob(added("cart.go", "package shop")).run(t, reply, reply)
			g.Expect(states(result)).To(Equal("IncompleteAnswer"))
		})
	}
}

func TestASliceIsSplitWhenAHigherCapDoesNotHelp(t *testing.T) {
	for name, second := range map[string]any{"cut again": cutOff, "past the window": overflow, "past the budget": spent} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result, s := newJob(cart(), added("tax.go", "package tax")).run(t, cutOff, second, report(nil), report(fields{"files": []string{"tax.go"}}))
			g.Expect(states(result)).To(Equal("read read"))
			g.Expect(s.said(2)).NotTo(ContainSubstring("tax.go"))
			g.Expect(s.said(3)).NotTo(ContainSubstring("cart.go"))
		})
	}
}

func TestAFileFailsIfAnyPieceOfItDoes(t *testing.T) {
	result, _ := newJob(added("cart.go", numbered(1000)...)).run(t, overflow, spent, report(nil))
	NewWithT(t).Expect(states(result)).To(Equal("BudgetExhausted"))
}

func TestALineThatFitsNoWindowFailsByName(t *testing.T) {
	result, _ := newJob(added("cart.go", strings.Repeat("x", 50_000))).run(t, overflow, overflow)
	NewWithT(t).Expect(states(result)).To(Equal("ContextOverflow"))
}

func TestAFileMissingFromTheEvidenceIsNotRead(t *testing.T) {
	j := newJob(cart())
	j.Evidence.Documents = nil
	result, _ := j.run(t)
	NewWithT(t).Expect(states(result)).To(Equal("TaskFailed"))
}

func TestAPassingErrorAsksForTheTaskAgain(t *testing.T) {
	lost := errors.New("the manager is restarting")
	for _, replies := range [][]any{{lost}, {finding(fields{}), lost}, {finding(claim(fields{"severity": "Warning"})), lost}} {
		j := newJob(cart())
		j.Model = &script{replies: replies}
		_, err := Run(t.Context(), j.Spec, j.Inputs)
		NewWithT(t).Expect(err).To(MatchError(lost))
	}
}
