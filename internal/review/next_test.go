package review_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func due(s *review.State) []string {
	names := []string{}
	for _, task := range review.Next(s).Due {
		names = append(names, task.Name)
	}
	return names
}

func TestNextStartsWithPrepareAndEndsIfItFails(t *testing.T) {
	g := NewWithT(t)
	s := planned("a")
	delete(s.Records, "prepare")
	s.Settings.Gates = review.Gates{Publish: true, SpendUntrusted: true}
	s.Untrusted = true
	g.Expect(due(s)).To(Equal([]string{"prepare"}))
	fail(s, "prepare", review.RefNotFound)
	g.Expect(review.Next(s).End).To(Equal(&review.End{Reason: review.RefNotFound, Message: "it went wrong"}))
}

func TestNextKeepsToTheParallelism(t *testing.T) {
	g := NewWithT(t)
	s := planned("a", "b", "c")
	g.Expect(due(s)).To(Equal([]string{"review-1", "review-2"}))
	s.Running = map[string]bool{"prepare": true, "review-1": true, "review-2": true}
	g.Expect(review.Next(s)).To(And(HaveField("Due", BeEmpty()), HaveField("End", BeNil()), HaveField("Verdict", BeEmpty())))
	fail(s, "review-2", review.TaskFailed)
	g.Expect(due(s)).To(Equal([]string{"review-3"}))
}

func TestNextRegroupsFirstAndSurvivesItsFailure(t *testing.T) {
	g := NewWithT(t)
	s := planned("a", "b")
	s.Settings.RefineSlices = true
	g.Expect(due(s)).To(Equal([]string{"group"}))
	fail(s, "group", review.UnusableAnswer)
	g.Expect(due(s)).To(Equal([]string{"review-1", "review-2"}))
	s.Records["group"] = review.Record{Output: review.Output{Slices: review.NewSlices([][]review.Part{{{Path: "a", To: 1}, {Path: "b", To: 1}}})}}
	g.Expect(due(s)).To(Equal([]string{"review-1"}))
}

func TestTheSpendGate(t *testing.T) {
	for name, tc := range map[string]struct {
		gates     review.Gates
		untrusted bool
		want      review.Gate
	}{
		"a trusted author":    {gates: review.Gates{SpendUntrusted: true}},
		"an untrusted author": {review.Gates{SpendUntrusted: true}, true, review.GateSpend},
		"switched off":        {untrusted: true},
		"a low estimate":      {gates: review.Gates{SpendAbove: 100_000}},
		"a high estimate":     {gates: review.Gates{SpendAbove: 10}, want: review.GateSpend},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			s := planned("a")
			s.Settings.Gates, s.Untrusted = tc.gates, tc.untrusted
			step := review.Next(s)
			g.Expect(step.Gate).To(Equal(tc.want))
			g.Expect(len(step.Due) == 0).To(Equal(tc.want != ""))
			s.Decisions[review.GateSpend] = review.Approved
			g.Expect(due(s)).To(HaveLen(1))
		})
	}
}

func TestTheVerdictGate(t *testing.T) {
	for name, tc := range map[string]struct {
		action   review.Action
		decision review.Decision
		passed   bool
		reason   review.Reason
	}{
		"approved":  {review.ActionWait, review.Approved, true, "Approved"},
		"rejected":  {review.ActionWait, review.Rejected, false, "Rejected"},
		"timed out": {review.ActionWait, review.TimedOut, false, "ApprovalTimedOut"},
		"Fail":      {review.ActionFail, "", false, "NeedsHuman"},
		"Pass":      {review.ActionPass, "", true, "NeedsHuman"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			s := reviewed("a")
			report(s, finding(review.Critical, review.Security))
			g.Expect(review.Next(s).Gate).To(Equal(review.GateVerdict))
			s.Settings.Gates.Verdict, s.Decisions[review.GateVerdict] = tc.action, tc.decision
			step := review.Next(s)
			g.Expect(step.End).To(And(HaveField("Passed", tc.passed), HaveField("Reason", tc.reason)))
			g.Expect(step.Verdict).To(Equal(review.NeedsHuman))
		})
	}
}

func TestNothingPassesABlockedChange(t *testing.T) {
	s := reviewed("a")
	check(s, blocking(review.Heuristic))
	s.Settings.Gates.Verdict, s.Decisions[review.GateVerdict] = review.ActionPass, review.Approved
	NewWithT(t).Expect(review.Next(s).End).To(Equal(&review.End{Reason: "Blocked", Message: "It is broken"}))
}

func TestThePublishGateHoldsEvenACleanChange(t *testing.T) {
	g := NewWithT(t)
	s := reviewed("a")
	s.Settings.Gates.Publish = true
	g.Expect(review.Next(s).Gate).To(Equal(review.GatePublish))
	s.Decisions[review.GatePublish] = review.Approved
	g.Expect(review.Next(s).End).To(HaveField("Passed", true))
}

func TestDismissingASyntaxErrorHasTheChangeRead(t *testing.T) {
	g := NewWithT(t)
	s := planned("a")
	check(s, blocking(review.Deterministic))
	g.Expect(due(s)).To(BeEmpty())
	s.Triage["blocking"] = review.Triage{State: review.StateDismissed}
	g.Expect(due(s)).To(Equal([]string{"review-1"}))
}
