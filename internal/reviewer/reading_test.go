package reviewer

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

func TestACleanSliceCostsOneCall(t *testing.T) {
	result, _ := newJob(cart()).run(t, report(nil))
	NewWithT(t).Expect(*result).To(Equal(review.Result{Files: []review.Reading{{Path: "cart.go"}}, Summary: "Rewrites a loop."}))
}

func TestAFileIsReadOnlyOnceItIsAccountedFor(t *testing.T) {
	paths := []string{"cart.go", "-税\t\"\\.go"}
	both, second := report(fields{"files": paths}), report(fields{"files": paths[1:]})
	silent := report(fields{"files": paths, "guard_symmetry": " "})
	echo := renderDiff([]review.Document{cart()})
	for name, c := range map[string]struct {
		replies     []any
		asked, want string
	}{
		"a file is added when asked":  {[]any{report(nil), second}, literal(paths[1]), "read read"},
		"a file is left out twice":    {[]any{report(nil), report(nil)}, literal(paths[1]), "read IncompleteAnswer"},
		"a topic is added when asked": {[]any{silent, both}, "guard symmetry", "read read"},
		"a topic is left out twice":   {[]any{silent, silent}, "guard symmetry", "IncompleteAnswer IncompleteAnswer"},
		"the follow-up gets prose":    {[]any{report(nil), "Sorry."}, "missing", "read IncompleteAnswer"},
		"the follow-up is not paid":   {[]any{report(nil), spent}, "missing", "read BudgetExhausted"},
		"an echo, then an answer":     {[]any{echo, both}, reformatPrompt, "read read"},
		"an echo twice":               {[]any{echo, echo}, reformatPrompt, "UnusableAnswer UnusableAnswer"},
		"findings are not a list":     {[]any{report(fields{"findings": "none"}), report(fields{"findings": nil})}, reformatPrompt, "UnusableAnswer UnusableAnswer"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result, s := newJob(cart(), added(paths[1], "package tax")).run(t, c.replies...)
			g.Expect(states(result)).To(Equal(c.want))
			g.Expect(s.said(1)).To(ContainSubstring(c.asked))
		})
	}
}

func TestFindingsOutliveAnIncompleteAccount(t *testing.T) {
	g, partial := NewWithT(t), report(fields{"tests": "", "findings": []any{claim(nil)}})
	result, _ := newJob(cart()).run(t, partial, partial)
	g.Expect(result.Files[0].Failure).To(MatchError(ContainSubstring("left out tests")))
	g.Expect(result.Findings).To(HaveLen(1))
}

func TestTheQuoteDecidesThePlace(t *testing.T) {
	fix := "\tfor i := 0; i < len(items); i++ {"
	for name, c := range map[string]struct {
		claim       fields
		side        review.Side
		replacement *string
	}{
		"the wrong line":       {fields{"line": 2, "replacement": fix}, review.Head, &fix},
		"a line in words":      {fields{"line": "nine"}, review.Head, nil},
		"a trimmed indent":     {fields{"quote": faultyLine[1:], "replacement": fix[1:]}, review.Head, &fix},
		"a copied gutter":      {fields{"quote": "9+" + faultyLine, "replacement": "9+" + fix}, review.Head, nil},
		"a copied diff":        {fields{"quote": "-\tfor i := range items {\n9+" + faultyLine}, review.Head, nil},
		"a removed line":       {fields{"quote": "-\tfor i := range items {"}, review.Base, nil},
		"an empty replacement": {fields{"replacement": ""}, review.Head, nil},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := newJob(cart()).run(t, finding(claim(c.claim)))
			NewWithT(t).Expect(result.Findings).To(ConsistOf(And(
				HaveField("StartLine", 9), HaveField("EndLine", 9), HaveField("Side", c.side), HaveField("Replacement", Equal(c.replacement)))))
		})
	}
}

func TestABadEntryGetsOneRepairAndIsThenCounted(t *testing.T) {
	good, invented := claim(nil), claim(fields{"quote": "os.Exit(1)", "severity": "Critical"})
	elsewhere, long := claim(fields{"path": "other.go"}), claim(fields{"title": strings.Repeat("x", 121)})
	minor, serious := review.Dropped{Total: 1}, review.Dropped{Total: 1, Serious: 1}
	for name, c := range map[string]struct {
		first, second any
		told          string
		kept          int
		dropped       review.Dropped
	}{
		"an empty object":              {finding(good, fields{}), report(nil), "Finding 2", 1, minor},
		"all is said again":            {finding(good, fields{}), finding(good, fields{}), "Finding 2", 1, minor},
		"a good one is reworded":       {finding(good, fields{}), finding(claim(fields{"title": "Other words"})), "Finding 2", 1, minor},
		"a file outside the change":    {finding(elsewhere), finding(elsewhere), `"other.go" is not one of`, 0, minor},
		"a long title is mended":       {finding(long), finding(good), "longer than 120", 1, review.Dropped{}},
		"an invented quote stays":      {finding(invented), finding(invented), "the quote is not in", 0, serious},
		"a serious one is withdrawn":   {finding(invented), report(nil), "the quote is not in", 0, serious},
		"the repair is not paid":       {finding(invented), spent, "the quote is not in", 0, serious},
		"a severity that is not known": {finding(claim(fields{"severity": "high"})), report(nil), "severity must be", 0, serious},
		"a finding in prose":           {finding("It leaks the key."), report(nil), "Finding 1", 0, serious},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result, s := newJob(cart()).run(t, c.first, c.second)
			g.Expect(s.said(1)).To(ContainSubstring(c.told))
			g.Expect(result.Findings).To(HaveLen(c.kept))
			g.Expect(result.Dropped).To(Equal(c.dropped))
			g.Expect(states(result)).To(Equal("read"))
		})
	}
}

func TestARepairCannotLowerASeverity(t *testing.T) {
	first := finding(claim(fields{"quote": "os.Exit(1)", "severity": "Critical"}))
	result, _ := newJob(cart()).run(t, first, finding(claim(fields{"category": "Convention"})), verdict("Verified", ""))
	NewWithT(t).Expect(result.Findings).To(ConsistOf(And(HaveField("Severity", review.Critical), HaveField("Category", review.Correctness))))
}

func TestABadAnswerIsNotReplayedFromTheCache(t *testing.T) {
	g, stale := NewWithT(t), model.Reply{Text: "Looks fine.", Cached: true}
	result, s := newJob(cart()).run(t, stale, stale, report(nil))
	g.Expect(states(result)).To(Equal("read"))
	g.Expect(s.requests[2].Fresh).To(BeTrue())
	g.Expect(s.requests[2].Messages).To(Equal(s.requests[0].Messages))
}
