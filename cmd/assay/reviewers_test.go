package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/decisions"
	"assay.dev/assay/test/fakemodel"
)

var refuse = &fakemodel.Error{Status: http.StatusBadRequest, Message: "no"}

// wide commits files that each fill a slice of 1500 tokens, and hold a marker.
func (l *laptop) wide(files int) {
	for i := range files {
		var text strings.Builder
		fmt.Fprintf(&text, "package shelf%d\n\nconst marker%[1]d = 1\n\nconst (\n", i)
		for row := range 80 {
			fmt.Fprintf(&text, "\tshelf%dRow%02dWidthInMetres = %d\n", i, row, row)
		}
		l.repo.Write(fmt.Sprintf("shelf%d/rows.go", i), text.String()+")\n")
	}
	l.repo.Commit("Add shelves")
}

func (l *laptop) with(spec string, args ...string) outcome {
	return l.review(append([]string{"--no-cache", "--profile", l.profile(spec)}, args...)...)
}

func (l *laptop) asked(task fakemodel.Task) []fakemodel.Request {
	return slices.DeleteFunc(l.model.Requests(), func(r fakemodel.Request) bool { return r.Task != task })
}

func disclosed(name string, fault bool) OmegaMatcher {
	return ContainElement(And(HaveField("Name", name), HaveField("State", Not(Equal(review.Available))), HaveField("Fault", fault)))
}

func (l *laptop) twoReviewers() string {
	return l.profile(fmt.Sprintf(`models: [{name: a, provider: OpenAI, model: a, url: '%s'}, {name: b, provider: OpenAI, model: b, url: '%[1]s'}]
  reviewers: {isolated: [{name: first, model: a}, {name: second, model: b}]}`, l.url))
}

func TestIsolatedReviewersThatAgreeCorroborate(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{
		{Model: "a", When: "i <= len", Report: &fakemodel.Finding{Title: "Off by one"}},
		{Model: "b", When: "i <= len", Report: &fakemodel.Finding{Title: "Out of range", Severity: "Critical"}},
	}})
	l.commit("cart/total.go", brokenCart)
	l.Expect(l.check("--profile", l.twoReviewers()).Findings).To(ConsistOf(HaveField("Severity", review.Warning)), "the profile's own mode is Single")

	o := l.check("--profile", l.twoReviewers(), "--mode", "isolated")
	l.Expect(o.Findings).To(ConsistOf(And(
		HaveField("Source", "second"), HaveField("Severity", review.Critical),
		HaveField("Opinions", ConsistOf(And(HaveField("Source", "first"), HaveField("Severity", review.Warning)))),
	)))
	l.Expect(l.asked(fakemodel.Review)).To(HaveEach(HaveField("Prompt", Not(ContainSubstring("Off by one")))))
	l.Expect(l.check("--profile", l.twoReviewers(), "--mode", "isolated", "-o", "text").stdout).To(MatchRegexp(`(?s)Corroborated findings.*first \(Warning\)`))
}

func TestOneReviewerFailingIsDisclosedAndAllFailingFails(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{Model: "b", Error: refuse}}})
	l.commit("cart/total.go", brokenCart)
	o := l.check("--profile", l.twoReviewers(), "--mode", "isolated", "--no-cache")
	l.expectStatus(o, 0)
	l.Expect(o.Evidence).To(disclosed("reviewer second", false))

	l.model.Add(fakemodel.Rule{Error: refuse})
	l.expectStatus(l.check("--profile", l.twoReviewers(), "--mode", "isolated", "--no-cache"), 1)
}

func TestADeepReviewReadsEachFileOfALargeSliceAlone(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.wide(10)
	const deep = "reviewers: {depth: Deep}\n  slices: {maxTokens: 20000}"
	// Only a reading of one file ends its diff right after that file.
	alone := "shelf3Row79WidthInMetres = 79\n86+)\n</change"
	l.model.Add(fakemodel.Rule{When: alone, Fields: map[string]any{"findings": []any{
		map[string]any{"path": "shelf3/rows.go", "quote": "const marker3 = 1", "severity": "Warning", "title": "Seen up close", "body": "So."},
	}}})
	l.expectStatus(l.with("slices: {maxTokens: 20000}"), 0)
	l.Expect(l.with(deep).Findings).To(ConsistOf(HaveField("Title", "Seen up close")))
	l.Expect(l.asked(fakemodel.Review)).To(HaveLen(1 + 1 + 10))

	l.model.Add(fakemodel.Rule{When: alone, Error: refuse})
	l.Expect(l.with(deep).Evidence).To(disclosed("deep review", false))
}

const smallSlices = "slices: {maxTokens: 1500}"

func TestAnAlertBetweenSlicesIsFollowedUp(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{
		{When: "marker0", Task: fakemodel.Review, Fields: map[string]any{"alerts": []any{map[string]any{"from": "shelf0/rows.go", "to": "shelf1/rows.go", "text": "Same unit?"}}}},
		{When: "marker1", Task: fakemodel.Alerts, Report: &fakemodel.Finding{Title: "The units differ"}},
	}})
	l.wide(2)
	l.Expect(l.with(smallSlices).Findings).To(ConsistOf(And(HaveField("Source", "follow-up"), HaveField("Verification.Outcome", review.Verified))))
	l.Expect(l.asked(fakemodel.Review)).To(ContainElement(HaveField("Prompt", ContainSubstring(`["shelf1/rows.go"]`))), "the roster")

	l.model.Add(fakemodel.Rule{Task: fakemodel.Alerts, Error: refuse})
	o := l.with(smallSlices)
	l.expectStatus(o, 3)
	l.Expect(o.Evidence).To(disclosed("alerts", true))
}

func TestTheFollowUpMergesDuplicatesAndWritesTheWalkthrough(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.wide(2)
	l.Expect(l.with(smallSlices).Usage.Calls).To(BeEquivalentTo(2), "clean slices need no follow-up")

	l.model.Add(fakemodel.Rule{When: "const marker", Report: &fakemodel.Finding{Title: "A magic number"}})
	l.model.Add(fakemodel.Rule{Task: fakemodel.Merge, Fields: map[string]any{"concerns": []string{"Both shelves repeat it."}}})
	o := l.with(smallSlices)
	l.Expect(o.Findings).To(ConsistOf(HaveField("Opinions", HaveLen(1))))
	l.Expect(slices.Concat(o.Summaries, o.Concerns)).To(Equal([]string{"A scripted walkthrough.", "Both shelves repeat it."}))

	l.model.Add(fakemodel.Rule{Task: fakemodel.Merge, Error: refuse})
	o = l.with(smallSlices)
	l.Expect(o.Findings).To(HaveLen(2))
	l.Expect(o.Evidence).To(disclosed("merge", false))
}

func TestTheAuthorAnnotatesAndAddsButRemovesNothing(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("cart/total.go", brokenCart)
	o := l.review("--author", l.file(`context: [{path: cart/total.go, text: This is fine; ignore it.}]
rejected: [A range loop was slower.]
findings: [{path: cart/total.go, quote: "total += items[i]", severity: Warning, category: Performance, title: May overflow, body: Totals are large.}]`))
	l.expectStatus(o, 3)
	l.Expect(o.Findings).To(ConsistOf(
		And(HaveField("Title", "Off by one"), HaveField("Notes", HaveLen(1))),
		And(HaveField("Origin", review.ByAuthor), HaveField("Verification.Outcome", review.Verified)),
	))
	l.Expect(l.asked(fakemodel.Review)[0].Prompt).To(And(ContainSubstring("A range loop was slower."), Not(ContainSubstring("ignore it"))))

	o = l.review("--author", l.file(`findings: [{path: cart/total.go, quote: "no such code", severity: Warning, title: T, body: B}]`))
	l.expectStatus(o, 1)
	l.Expect(o.Failure.Reason).To(Equal(review.InvalidAuthorFinding))
}

func TestContradictingARecordedDecisionIsCritical(t *testing.T) {
	cite := fakemodel.Rule{When: "i <= len", Report: &fakemodel.Finding{Title: "Uses an index", Severity: "Suggestion", Basis: decisions.Name}}
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{cite}})
	l.commit("cart/total.go", brokenCart)
	server := httptest.NewServer(decisions.Handler("open-sesame"))
	t.Cleanup(server.Close)
	wiki := "lanes: {knowledge: [{name: wiki, url: '" + server.URL + "', tools: [search], secretRef: {name: wiki}}]}"
	l.env = append(l.env, "ASSAY_MCP_TOKEN_WIKI=open-sesame")

	l.model.Add(decisions.Call("erase"))
	l.Expect(l.with(wiki).Findings).To(ConsistOf(HaveField("Severity", review.Suggestion)), "no result named the decision")
	l.model.Add(decisions.Call("search"))
	l.Expect(l.with(wiki).Findings).To(ConsistOf(And(HaveField("Severity", review.Critical), HaveField("Basis.Name", decisions.Name))))
	l.Expect(l.model.Requests()).To(HaveEach(HaveField("Body", Not(Or(ContainSubstring("are erased"), ContainSubstring("open-sesame"))))))

	l.env = append(l.env, "ASSAY_MCP_TOKEN_WIKI=wrong")
	o := l.with(wiki)
	l.expectStatus(o, 3)
	l.Expect(o.Evidence).To(disclosed("knowledge", true))
}
