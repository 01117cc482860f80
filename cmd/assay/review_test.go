package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
)

func TestACleanChangeIsMergeReadyForOneCall(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Models: []string{"org/coder:7b"}})
	l.commit("cart/total.go", soundCart+"\nfunc Empty(items []int) bool { return len(items) == 0 }\n")
	o := l.review("--model", "openai/org/coder:7b")
	l.expectStatus(o, 0)
	l.Expect(o.Verdict).To(Equal(review.MergeReady))
	l.Expect(o.Files).To(ConsistOf(HaveField("State", review.FileReviewed)))
	l.Expect(o.Usage).To(And(HaveField("Calls", int64(1)), HaveField("InputTokens", BeNumerically(">", 0))))
	l.Expect(o.stdout).NotTo(ContainSubstring("null"))
	l.Expect(o.stderr).To(BeEmpty())
}

func TestAnEmptyChangeIsMergeReady(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.expectStatus(l.review(), 0)
	l.Expect(l.model.Requests()).To(BeEmpty())
}

func TestAVerifiedFindingNeedsAHumanInEveryFormat(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("cart/total.go", brokenCart)
	l.Expect(l.review().Findings).To(ConsistOf(And(HaveField("StartLine", 4), HaveField("Verification.Outcome", review.Verified))))
	for _, format := range []string{"text", "json", "Markdown"} {
		o := l.review("-o", format)
		l.expectStatus(o, 3)
		l.Expect(o.stdout).To(And(ContainSubstring("Off by one"), ContainSubstring("i <= len(items)"), Not(ContainSubstring("\x1b"))))
	}
}

func TestARefutedFindingDoesNotStand(t *testing.T) {
	refute := fakemodel.Rule{When: "Off by one", Verdict: &fakemodel.Verdict{Outcome: "Refuted", Path: "cart/pad.go", Quote: "return append(items, 0)"}}
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne, refute}})
	l.commit("cart/pad.go", "package cart\n\nfunc pad(items []int) []int {\n\treturn append(items, 0)\n}\n")
	l.commit("cart/total.go", brokenCart)
	// The proof lies outside the change, so it is checked against a snapshot: a
	// fresh one, and then the cached one.
	for range 2 {
		o := l.review("--base", "HEAD~1")
		l.expectStatus(o, 0)
		l.Expect(o.Findings).To(BeEmpty())
		l.Expect(o.Refuted).To(HaveLen(1))
	}
}

func TestABrokenFileIsBlockedWithoutACall(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("cart/total.go", soundCart+"func {\n")
	o := l.review()
	l.expectStatus(o, 4)
	l.Expect(o.Findings).To(ConsistOf(HaveField("Source", "syntax")))
	l.Expect(l.model.Requests()).To(BeEmpty())
}

func TestAKeyInTheEnvironmentPicksNoModel(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.env = append(l.env, "OPENAI_API_KEY=key", "ANTHROPIC_API_KEY=key", "OPENAI_BASE_URL="+l.url)
	l.commit("cart/total.go", brokenCart)
	o := l.check()
	l.expectStatus(o, 3)
	l.Expect(o.Notice).To(And(ContainSubstring("no model read the change"), ContainSubstring("--model")))
	l.Expect(l.model.Requests()).To(BeEmpty())
}

func TestUncommittedWorkIsReviewedUnlessAHeadIsNamed(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("README.md", "A cart.\n")
	l.expectStatus(l.review(), 0)
	l.repo.Write("cart/total.go", brokenCart)
	l.repo.Write("cart/new.go", "package cart\n")
	before := l.repo.Git("status", "--porcelain")

	o := l.review(filepath.Join(l.repo.Dir, "cart"))
	l.expectStatus(o, 3)
	l.Expect(o.Files).To(HaveLen(3))
	l.Expect(l.repo.Git("status", "--porcelain")).To(Equal(before))

	o = l.review("--head", "HEAD")
	l.expectStatus(o, 0)
	l.Expect(o.Files).To(HaveLen(1))
}

func TestRigorDefersButKeepsTheVerdict(t *testing.T) {
	nit := fakemodel.Rule{When: "i <= len(items)", Report: &fakemodel.Finding{Title: "Use range", Severity: "Nitpick"}}
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{nit}})
	l.commit("cart/total.go", brokenCart)
	l.Expect(l.review().Findings).To(ConsistOf(HaveField("Deferred", false)))
	o := l.review("--rigor", "poc")
	l.expectStatus(o, 0)
	l.Expect(o.Findings).To(ConsistOf(HaveField("Deferred", true)))
	l.Expect(o.RigorFrom).To(Equal(review.FromRun))
}

// commitSlices makes a change that takes several small slices.
func (l *laptop) commitSlices() {
	for i := range 6 {
		l.repo.Write(fmt.Sprintf("part%d/notes.txt", i), strings.Repeat(fmt.Sprintf("a line of notes in part %d\n", i), 40))
	}
	l.repo.Commit("Add notes")
}

func TestTheBudgetHoldsAcrossSlices(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commitSlices()
	profile := l.profile(l.models("maxOutputTokens: 256") + "\n  slices: {maxTokens: 600}\n  budget: {tokensPerRun: 1}")
	o := l.check("--profile", profile)
	l.expectStatus(o, 3)
	l.Expect(l.model.Requests()).To(BeEmpty())

	whole := l.check("--profile", profile, "--budget", "500000", "--no-cache")
	l.expectStatus(whole, 0)
	budget := whole.Usage.Tokens() / 2
	o = l.check("--profile", profile, "--budget", fmt.Sprint(budget))
	l.expectStatus(o, 3)
	l.Expect(o.Usage.Tokens()).To(BeNumerically("<=", budget))
	l.Expect(o.Files).To(ContainElements(HaveField("State", review.FileReviewed), HaveField("Reason", ContainSubstring("budget"))))
}

func TestAModelRegroupsTheSlicesAndNoGateWaits(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commitSlices()
	o := l.review("--profile", l.profile("slices: {maxTokens: 1200, refine: true}\n  gates: {publish: true, spend: {aboveTokens: 1}}"))
	l.expectStatus(o, 0)
	l.Expect(l.model.Requests()[0].Task).To(Equal(fakemodel.Group))
}

func TestATaskPastItsTimeLeavesItsFilesUnread(t *testing.T) {
	for field, timeout := range map[string]string{"spec.jobs.timeout": "jobs: {timeout: 5s}", "spec.timeout": "timeout: 5s"} {
		t.Run(field, func(t *testing.T) {
			l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{When: "notes in part 3", Hold: "never"}}})
			l.commitSlices()
			o := l.review("--profile", l.profile("slices: {maxTokens: 600}\n  "+timeout))
			l.expectStatus(o, 3)
			l.Expect(o.Attention).To(ConsistOf(And(HaveField("Path", "part3/notes.txt"), HaveField("Message", ContainSubstring(field)))))
		})
	}
}
