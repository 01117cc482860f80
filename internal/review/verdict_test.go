package review_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

// news are things that can happen to a clean review of a.go and b.go, with the verdict of each.
var news = []struct {
	name  string
	apply func(*review.State)
	want  review.Verdict
}{
	{"a Suggestion", func(s *review.State) { report(s, finding(review.Suggestion, review.Correctness)) }, review.MergeReady},
	{"a Warning about performance", func(s *review.State) { report(s, finding(review.Warning, review.Performance)) }, review.MergeReady},
	{"a Warning about security", func(s *review.State) { report(s, finding(review.Warning, review.Security)) }, review.NeedsHuman},
	{"a Critical", func(s *review.State) { report(s, finding(review.Critical, review.Testing)) }, review.NeedsHuman},
	{"a refuted Critical", func(s *review.State) {
		f := finding(review.Critical, review.Security)
		f.Verification = &review.Verification{Outcome: review.Refuted}
		report(s, f)
	}, review.MergeReady},
	{"a dismissed Critical", func(s *review.State) {
		f := finding(review.Critical, review.Correctness)
		report(s, f)
		s.Triage[f.ID] = review.Triage{State: review.StateDismissed}
	}, review.MergeReady},
	{"a trigger", func(s *review.State) {
		check(s, review.Finding{ID: "trigger", Severity: review.Suggestion, Trigger: review.TriggerMigration})
	}, review.NeedsHuman},
	{"a secret", func(s *review.State) { check(s, blocking(review.Heuristic)) }, review.Blocked},
	{"a failed slice", func(s *review.State) { fail(s, "review-2", review.ModelUnavailable) }, review.NeedsHuman},
	{"a result that omits its file", func(s *review.State) {
		s.Records["review-2"] = review.Record{Output: review.Output{Result: &review.Result{}}}
	}, review.NeedsHuman},
	{"a lost serious claim", func(s *review.State) { s.Records["review-1"].Result.Dropped = review.Dropped{Total: 1, Serious: 1} }, review.NeedsHuman},
	{"a lost minor claim", func(s *review.State) { s.Records["review-1"].Result.Dropped.Total++ }, review.MergeReady},
	{"a binary", func(s *review.State) {
		s.Plan().Files = append(s.Plan().Files, review.File{Path: "c.png", Skipped: "binary"})
	}, review.MergeReady},
	{"an oversized file", func(s *review.State) {
		s.Plan().Files = append(s.Plan().Files, review.File{Path: "c.go", Unreadable: "too large"})
	}, review.NeedsHuman},
	{"a file in no slice", func(s *review.State) { s.Plan().Files = append(s.Plan().Files, review.File{Path: "d.go", Hunks: 1}) }, review.NeedsHuman},
	{"a check that broke", func(s *review.State) {
		s.Plan().Manifest = append(s.Plan().Manifest, review.Source{Name: "dependencies", State: review.Missing, Fault: true})
	}, review.NeedsHuman},
}

func TestVerdict(t *testing.T) {
	for _, n := range news {
		t.Run(n.name, func(t *testing.T) {
			g := NewWithT(t)
			s := reviewed("a.go", "b.go")
			n.apply(s)
			a := review.Assess(s)
			g.Expect(a.Verdict).To(Equal(n.want))
			g.Expect(len(a.Attention) == 0).To(Equal(n.want == review.MergeReady))
		})
	}
}

func TestTheVerdictIsThatOfTheWorstNews(t *testing.T) {
	order := []review.Verdict{review.MergeReady, review.NeedsHuman, review.Blocked}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		s, worst := reviewed("a.go", "b.go"), 0
		for _, i := range random.Perm(len(news))[:6] {
			news[i].apply(s)
			worst = max(worst, slices.Index(order, news[i].want))
			NewWithT(t).Expect(review.Assess(s).Verdict).To(Equal(order[worst]), "after %s", news[i].name)
		}
	}
}

func TestWhenNoModelReads(t *testing.T) {
	for name, tc := range map[string]struct {
		apply   func(*review.State)
		verdict review.Verdict
		failure review.Reason
		file    review.FileState
	}{
		"no model":       {func(s *review.State) { s.Settings.Reviewer = review.Model{} }, review.NeedsHuman, "", review.FileFailed},
		"a syntax error": {func(s *review.State) { check(s, blocking(review.Deterministic)) }, review.Blocked, "", review.FileSkipped},
		"a missing source": {func(s *review.State) {
			s.Plan().Manifest = []review.Source{{Name: "intent", State: review.Missing, Required: true}}
		}, review.NeedsHuman, "", review.FileFailed},
		"no budget": {func(s *review.State) { fail(s, "review-1", review.BudgetExhausted) }, review.NeedsHuman, "", review.FileFailed},
		"no answer": {func(s *review.State) { fail(s, "review-1", review.ModelNotFound) }, "", review.ModelNotFound, review.FileFailed},
		"no answer, and a secret": {func(s *review.State) {
			fail(s, "review-1", review.ModelNotFound)
			check(s, blocking(review.Heuristic))
		}, review.Blocked, "", review.FileFailed},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			s := planned("a.go")
			tc.apply(s)
			a := review.Assess(s)
			g.Expect(a.Verdict).To(Equal(tc.verdict))
			g.Expect(a.Files).To(ConsistOf(And(HaveField("State", tc.file), HaveField("Reason", Not(BeEmpty())))))
			if tc.failure != "" {
				g.Expect(a.Failure).To(HaveField("Reason", tc.failure))
			}
		})
	}
}

func TestAnEmptyChangeIsMergeReadyEvenWithoutAModel(t *testing.T) {
	s := planned()
	s.Settings.Reviewer = review.Model{}
	NewWithT(t).Expect(review.Assess(s).Verdict).To(Equal(review.MergeReady))
}

func TestASplitFileIsReviewedOnlyIfEveryPartIs(t *testing.T) {
	for _, unread := range []string{"review-1", "review-2"} {
		s := reviewed("a.go", "a.go")
		delete(s.Records, unread)
		NewWithT(t).Expect(review.Assess(s).Files[0].State).To(Equal(review.FilePending))
		fail(s, unread, review.TaskFailed)
		NewWithT(t).Expect(review.Assess(s).Files[0].State).To(Equal(review.FileFailed))
	}
}

func TestRigorDefersOnlyWhatDoesNotBearOnTheVerdict(t *testing.T) {
	findings := []review.Finding{
		finding(review.Critical, review.Convention), finding(review.Warning, review.Convention),
		finding(review.Warning, review.Performance), finding(review.Nitpick, review.Testing),
	}
	for rigor, want := range map[review.Rigor][]bool{
		review.Production: {false, false, false, false},
		review.Prototype:  {false, true, false, false},
		review.PoC:        {false, true, false, true},
	} {
		for i := range findings {
			NewWithT(t).Expect(rigor.Defers(&findings[i])).To(Equal(want[i]), "%s, %s", rigor, findings[i].ID)
		}
	}
}
