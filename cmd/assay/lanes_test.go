package main

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/gittest"
)

// onBase commits to main, and starts the feature branch again from there.
func (l *laptop) onBase(message string, pathsAndContents ...string) string {
	l.repo.Git("checkout", "-q", "main")
	for i := 0; i < len(pathsAndContents); i += 2 {
		l.repo.Write(pathsAndContents[i], pathsAndContents[i+1])
	}
	commit := l.repo.Commit(message)
	l.repo.Git("checkout", "-q", "-B", "feature")
	return commit
}

func TestAFindingNamesItsPracticeAndARecurringMissIsCritical(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{
		{When: "i <= len", Report: &fakemodel.Finding{Title: "Off by one", Severity: "Nitpick", Basis: "miss/bounds"}},
		{When: "os.Exit(0)", Report: &fakemodel.Finding{Title: "Fails with 0", Severity: "Suggestion", Basis: "cli"}},
		{Fields: map[string]any{"withheld": 2}},
	}})
	l.onBase("Add rules", ".assay.yaml", "misses:\n- {name: bounds, pattern: 'len\\(', text: an index ran past the end}\n- {name: other, pattern: Query, text: rows leaked}\n")
	l.commit("cart/total.go", brokenCart)
	l.commit("cmd/shop/main.go", "package main\n\nfunc main() { os.Exit(0) }\n")
	o := l.review()
	l.expectStatus(o, 3)
	l.Expect(o.Findings).To(HaveExactElements(
		And(HaveField("Severity", review.Critical), HaveField("Basis.Name", "bounds")),
		HaveField("Basis", review.Basis{Kind: review.BasisPractice, Name: "cli", Revision: "1"}),
	))
	l.Expect(o.Withheld).To(Equal(2))
	l.Expect(l.asked(fakemodel.Review)[0].Prompt).To(And(ContainSubstring("ran past the end"), Not(ContainSubstring("rows leaked"))))

	o = l.with("lanes: {practices: false, misses: false}")
	l.expectStatus(o, 0)
	l.Expect(o.Findings).To(HaveEach(HaveField("Basis", BeZero())))
}

func TestAChecklistWithoutItsEvidenceIsDisclosed(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.onBase("Add rules", ".assay.yaml", "practices: {add: [{name: house, text: follow the guide, needs: [conventions]}]}\nmisses: [{name: m, text: t, needs: [conventions]}]\n")
	l.commit("cart/total.go", brokenCart)
	l.Expect(l.review().Evidence).To(ContainElement(HaveField("Reason", "not applied: house needs conventions, miss/m needs conventions")))
	l.Expect(l.model.Requests()[0].Prompt).NotTo(ContainSubstring("follow the guide"))
}

func TestTheChangeIsHeldAgainstItsSpecification(t *testing.T) {
	deviation := &fakemodel.Finding{Title: "Reads one too many", Type: "SpecDeviation", SpecPath: "specs/cart.md", SpecQuote: "each item once"}
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{Task: fakemodel.Spec, When: "i <= len", Report: deviation}}})
	l.onBase("Specify", "specs/cart.md", "# Cart\n\nThe total adds each item once.\n")
	l.commit("cart/total.go", brokenCart)
	l.expectStatus(l.review(), 0)
	l.Expect(l.review("--spec", "specs/*.md").Findings).To(ConsistOf(HaveField("Spec", review.SpecQuote{Type: "SpecDeviation", Path: "specs/cart.md", Line: 3, Quote: "each item once"})))
	l.Expect(l.review("--spec", "specs/*.md", "-o", "markdown").stdout).To(ContainSubstring("### Against the specification: SpecDeviation"))

	l.Expect(l.review("--spec", "nowhere/*.md").Evidence).To(disclosed("specifications", true))
	deviation.SpecQuote = "words that are not there"
	l.Expect(l.review("--spec", "specs/*.md", "--no-cache").Dropped.Serious).To(Equal(1))
	l.model.Add(fakemodel.Rule{Task: fakemodel.Spec, Error: refuse})
	l.Expect(l.review("--spec", "specs/*.md", "--no-cache").Evidence).To(disclosed("spec", true))
}

const (
	unguarded = "package cart\n\nfunc Mean(sum, count int) int {\n\treturn sum / count\n}\n"
	guarded   = "package cart\n\nfunc Mean(sum, count int) int {\n\tif count == 0 {\n\t\treturn 0\n\t}\n\treturn sum / count\n}\n"
)

func TestDeletingAnIncidentsGuardIsCritical(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.onBase("Add the mean", "cart/mean.go", unguarded, "cart/other.go", strings.ReplaceAll(guarded, "Mean", "Other"))
	fix := l.onBase("Survive an empty cart\n\nFixes the outage INC-204.", "cart/mean.go", guarded)
	l.commit("cart/other.go", strings.ReplaceAll(unguarded, "Mean", "Other"))
	l.expectStatus(l.review(), 0)

	l.commit("cart/mean.go", strings.Replace(guarded, "count == 0", "count < 0", 1))
	l.Expect(l.check().Findings).To(ConsistOf(And(
		HaveField("Trigger", review.TriggerIncident), HaveField("Severity", review.Critical), HaveField("StartLine", 4), HaveField("Body", ContainSubstring(fix)),
	)))
	l.expectStatus(l.with("lanes: {history: false}"), 0)

	shallow := filepath.Join(t.TempDir(), "shallow")
	l.repo.Git("clone", "-q", "--depth=3", "file://"+l.repo.Dir, shallow)
	o := l.review(shallow, "--base", "HEAD~2")
	l.Expect(o.Evidence).To(disclosed("history", false))
}

func TestAUserOfSomethingRemovedIsCritical(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.onBase("Keep a changelog", "CHANGELOG.md", "# Changes\n")
	l.commit("cart/total.go", strings.Replace(soundCart, "Total", "Sum", 1))
	l.Expect(l.review().Findings).To(ConsistOf(HaveField("Rule", "changelog")))

	sibling := gittest.New(t)
	sibling.Write("till/pay.go", "package till\n\nimport \"example.com/shop/cart\"\n\nvar due = cart.Total(nil)\n")
	sibling.Write("till/other.go", "package till\n\nvar GrandTotal, Total int\n")
	sibling.Commit("Pay")
	o := l.with("lanes: {consumers: {repositories: ['" + filepath.Base(sibling.Dir) + "']}}")
	l.expectStatus(o, 3)
	l.Expect(o.Findings).To(ConsistOf(And(HaveField("Severity", review.Critical), HaveField("Body", HaveSuffix(": till/pay.go:5`\n")))))

	o = l.with("lanes: {consumers: {repositories: [absent]}}")
	l.expectStatus(o, 3)
	l.Expect(o.Evidence).To(disclosed("consumers in absent", true))
}
