package review_test

import (
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/review"
)

func names(tasks []review.Task) string {
	var all []string
	for _, task := range tasks {
		all = append(all, task.Name)
	}
	return strings.Join(all, " ")
}

func withLanes(s *review.State) *review.State {
	s.Settings.Programs = []review.Program{
		{Name: "vet", Kind: review.KindLint, Paths: []string{"**/*.go"}},
		{Name: "tf", Kind: review.KindLint, Paths: []string{"**/*.tf"}},
		{Name: "own", Kind: review.KindAgent},
	}
	s.Settings.Consumers.Repositories = []string{"shop"}
	s.Plan().Surfaces, s.Plan().SpecKey = []review.Surface{{Name: "Total"}}, "key"
	return s
}

func record(s *review.State, task string, result review.Result) {
	s.Records[task] = review.Record{Output: review.Output{Result: &result}}
}

func TestWhichLanesAreDue(t *testing.T) {
	for want, prepare := range map[string]func(*review.State){
		"review-1 review-2 lint-vet agent-own consumers spec": func(*review.State) {},
		"lint-vet agent-own consumers":                        func(s *review.State) { s.Settings.Reviewer = review.Model{} },
		"review-1 review-2 lint-vet agent-own":                func(s *review.State) { s.Plan().Surfaces, s.Plan().SpecKey = nil, "" },
		"review-1 review-2": func(s *review.State) {
			s.Running = map[string]bool{"lint-vet": true, "agent-own": true, "consumers": true, "spec": true}
		},
		"": func(s *review.State) { check(s, blocking(review.Deterministic)) },
	} {
		s := withLanes(planned("cart.go", "b.go", "c.go"))
		prepare(s)
		if got := names(review.Next(s).Due); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALaneThatFailsIsDisclosedAndNeedsAHuman(t *testing.T) {
	lanes := map[string]string{"lint-vet": "vet", "agent-own": "own", "consumers": "consumers", "spec": "spec"}
	for failing, source := range lanes {
		s := withLanes(reviewed("cart.go"))
		for lane := range lanes {
			record(s, lane, review.Result{})
		}
		if a := review.Assess(s); a.Verdict != review.MergeReady || len(a.Sources) != len(lanes) {
			t.Fatalf("with every lane clean: %s, %v", a.Verdict, a.Sources)
		}
		fail(s, failing, review.TaskFailed)
		if a := review.Assess(s); a.Verdict != review.NeedsHuman || a.Attention[0].Message != source+": it went wrong" {
			t.Errorf("%s failed: %s, %v", failing, a.Verdict, a.Attention)
		}
	}
}

func TestALaneMayClaimOnlyItsOwnNameAndPowers(t *testing.T) {
	for name, c := range map[string]struct {
		task    string
		change  func(*review.Finding)
		refused bool
	}{
		"a linter": {"lint-vet", func(f *review.Finding) { f.Source, f.Origin, f.Tier = "vet", review.External, review.Heuristic }, false},
		"a linter that blocks": {"lint-vet", func(f *review.Finding) {
			f.Source, f.Origin, f.Tier, f.Blocking = "vet", review.External, review.Heuristic, true
		}, true},
		"an agent":                 {"agent-own", func(f *review.Finding) { f.Source, f.Origin = "own", review.External }, false},
		"an agent as the reviewer": {"agent-own", func(*review.Finding) {}, true},
		"an agent as a linter":     {"agent-own", func(f *review.Finding) { f.Source, f.Origin, f.Tier = "own", review.External, review.Heuristic }, true},
		"consumers, off a surface": {"consumers", func(f *review.Finding) { f.Source, f.Tier = "consumers", review.Heuristic }, true},
		"a spec's true quote": {"spec", func(f *review.Finding) {
			f.Source, f.Spec = "spec", review.SpecQuote{Type: "SpecDeviation", Quote: "Sum each item once."}
		}, false},
		"a spec's invented quote": {"spec", func(f *review.Finding) {
			f.Source, f.Spec = "spec", review.SpecQuote{Type: "SpecDeviation", Quote: "Sum it twice."}
		}, true},
	} {
		s, f := withLanes(planned("cart.go")), admitted(t, claim(), review.SourceReviewer, cart())
		c.change(&f)
		f.Verification = &review.Verification{Outcome: review.Verified}
		task := s.Tasks()[slices.IndexFunc(s.Tasks(), func(task review.Task) bool { return task.Name == c.task })]
		out, err := s.Accept(task, review.Output{Result: &review.Result{Findings: []review.Finding{f}}}, []review.Document{cart()},
			func(string) []string { return []string{"# Cart", "Sum each item once."} })
		if (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
		if err == nil && (out.Result.Findings[0].Verification != nil) != (c.task == "spec") {
			t.Errorf("%s: its own verification is %+v", name, out.Result.Findings[0].Verification)
		}
	}
}

func TestAFailedBuildBlocksBeforeAnyModelIsCalled(t *testing.T) {
	s := planned("cart.go")
	s.FailedBuilds = []review.Build{{Name: "unit"}}
	if step := review.Next(s); step.Verdict != review.Blocked || len(step.Due) > 0 {
		t.Errorf("got %s, with %s due", step.Verdict, names(step.Due))
	}
}

func TestReviewersThatAgreeGiveOneFindingWithEachSeverity(t *testing.T) {
	s, mild := reviewed("cart.go"), claim()
	mild.Severity, mild.Title = "Suggestion", "Check the bound"
	report(s, admitted(t, mild, "logic", cart()))
	report(s, admitted(t, claim(), "risk", cart()))
	got := only(t, review.Next(s))
	if !got.Corroborated() || got.Source != "risk" || got.Severity != review.Critical || got.Opinions[0].Severity != review.Suggestion {
		t.Errorf("got %+v", got)
	}

	s = reviewed("cart.go")
	mild.Category = "Performance"
	report(s, admitted(t, mild, "logic", cart()))
	report(s, admitted(t, claim(), "risk", cart()))
	if findings := review.Assess(s).Findings; len(findings) != 2 || findings[0].Corroborated() {
		t.Errorf("two kinds of defect were merged: %+v", findings)
	}
}

func TestTheAuthorsContextAnnotatesAndRemovesNothing(t *testing.T) {
	s := reviewed("cart.go")
	report(s, admitted(t, claim(), review.SourceReviewer, cart()))
	s.Plan().Notes = []review.Note{{Path: "cart.go", Text: "This is fine."}, {Text: "A prototype."}}
	step := review.Next(s)
	if got := only(t, step); step.Verdict != review.NeedsHuman || len(got.Notes) != 1 || len(step.Notes) != 1 {
		t.Errorf("got %s, %v and %v", step.Verdict, got.Notes, step.Notes)
	}
}

func TestTheFollowUpRunsOnlyWhenItHasWork(t *testing.T) {
	inSecond := func(s *review.State) {
		s.Records["review-2"].Result.Findings = []review.Finding{finding(review.Nitpick, review.Testing)}
	}
	inFirst := func(s *review.State) { report(s, finding(review.Warning, review.Security)) }
	alert := func(s *review.State) {
		s.Records["review-1"].Result.Alerts = []review.Alert{{From: "a.go", To: "b.go"}}
	}
	authors := func(s *review.State) { check(s, finding(review.Critical, review.Security)) }
	for name, c := range map[string]struct {
		given []func(*review.State)
		due   string
	}{
		"a clean change":         {},
		"findings in one slice":  {given: []func(*review.State){inFirst}},
		"findings in two slices": {[]func(*review.State){inFirst, inSecond}, "follow-up"},
		"an alert":               {[]func(*review.State){alert}, "follow-up"},
		"the author's finding":   {[]func(*review.State){authors}, "follow-up"},
		"a slice still unread":   {[]func(*review.State){alert, func(s *review.State) { delete(s.Records, "review-2") }}, "review-2"},
	} {
		s := reviewed("a.go", "b.go")
		for _, give := range c.given {
			give(s)
		}
		if got := names(review.Next(s).Due); got != c.due {
			t.Errorf("%s: %q is due", name, got)
		}
	}
}

func TestAFailedFollowUpNeedsAHumanOnlyIfAnAlertIsLost(t *testing.T) {
	s := reviewed("a.go", "b.go")
	report(s, finding(review.Suggestion, review.Testing))
	s.Records["review-2"].Result.Findings = []review.Finding{finding(review.Nitpick, review.Testing)}
	fail(s, "follow-up", review.BudgetExhausted)
	if a := review.Assess(s); a.Verdict != review.MergeReady || a.Sources[0].State != review.Missing {
		t.Errorf("got %s and %v", a.Verdict, a.Sources)
	}
	s.Records["review-1"].Result.Alerts = []review.Alert{{From: "a.go", To: "b.go"}}
	if verdict := review.Assess(s).Verdict; verdict != review.NeedsHuman {
		t.Errorf("got %s", verdict)
	}
}

func TestTheFollowUpCannotLowerOrDropAFinding(t *testing.T) {
	s := reviewed("a.go", "b.go")
	grave, slight, trigger := finding(review.Critical, review.Security), finding(review.Nitpick, review.Testing), finding(review.Warning, review.Testing)
	trigger.Trigger = review.TriggerAuth
	report(s, slight)
	s.Records["review-2"].Result.Findings = []review.Finding{grave, trigger}
	said := review.FollowUp{
		Duplicates:    [][]string{{slight.ID, trigger.ID, grave.ID, "invented"}},
		Verifications: map[string]review.Verification{grave.ID: {Outcome: review.Refuted, Quote: "if !allowed { return }"}},
	}
	out, err := s.Accept(review.Next(s).Due[0], review.Output{Result: &review.Result{FollowUp: &said}}, nil,
		func(string) []string { return []string{"if !allowed { return }"} })
	if err != nil {
		t.Fatal(err)
	}
	s.Records["follow-up"] = review.Record{Output: out}
	got := review.Assess(s).Findings
	if len(got) != 2 || got[0].ID != grave.ID || got[0].State != review.StateOpen || len(got[0].Opinions) != 1 || got[1].ID != trigger.ID {
		t.Errorf("got %+v", got)
	}
}

func TestARepeatedMissIsCritical(t *testing.T) {
	f := finding(review.Nitpick, review.Testing)
	if f.Cite(review.Basis{Kind: review.BasisPractice, Name: "api"}); f.Severity != review.Nitpick {
		t.Errorf("a practice made it %s", f.Severity)
	}
	if f.Cite(review.Basis{Kind: review.BasisMiss, Name: "unbounded-retry"}); f.Severity != review.Critical {
		t.Errorf("a miss made it %s", f.Severity)
	}
}
