package trigger

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/series"
)

func TestFilters(t *testing.T) {
	pull := forge.PullRequest{Author: "Bot", BaseRef: "release/1", Labels: []string{"Review"}}
	for want, filters := range map[string][]v1alpha1.Filters{
		"":           {{}, {BaseBranches: []string{"release/*"}, Labels: []string{"x", "review"}, IgnoreAuthors: []string{"other"}}},
		"BaseBranch": {{BaseBranches: []string{"main"}}},
		"Label":      {{Labels: []string{"x"}}, {IgnoreLabels: []string{"review"}}},
		"Author":     {{IgnoreAuthors: []string{"bot"}}},
	} {
		for _, f := range filters {
			NewWithT(t).Expect(refusal(&f, &pull)).To(Equal(want), "%+v", f)
		}
	}
	pull.Draft = true
	NewWithT(t).Expect([]string{refusal(&v1alpha1.Filters{}, &pull), refusal(&v1alpha1.Filters{Drafts: true}, &pull)}).To(Equal([]string{"Draft", ""}))
}

func TestOnlyACommentThatStartsWithACommandIsOne(t *testing.T) {
	g := NewWithT(t)
	verb, text, ok := parseCommand("\r\n /ASSAY  Dismiss ab12 not\r\nreachable ")
	g.Expect([]any{verb, text, ok}).To(Equal([]any{"dismiss", "ab12 not\r\nreachable", true}))
	for _, body := range []string{"", "> /assay approve", "do not /assay approve", "`/assay approve`", "/assayapprove"} {
		_, _, ok := parseCommand(body)
		g.Expect(ok).To(BeFalse(), body)
	}
}

func TestOnlyOldTriggeredRunsExpire(t *testing.T) {
	now := time.Now()
	run := func(name string, number int64, age time.Duration) *v1alpha1.ReviewRun {
		r := &v1alpha1.ReviewRun{Spec: v1alpha1.ReviewRunSpec{PullRequest: number, Trigger: &v1alpha1.RunTrigger{}}}
		r.Name, r.CreationTimestamp.Time, r.Status.CompletionTime = name, now.Add(-age), &metav1.Time{Time: now.Add(-age)}
		return r
	}
	applied, live := run("applied", 3, 99*time.Hour), run("live", 3, 99*time.Hour)
	applied.Spec.Trigger, live.Status.CompletionTime = nil, nil
	runs := []*v1alpha1.ReviewRun{applied, live, run("last of open", 1, 50*time.Hour), run("earlier of open", 1, 60*time.Hour), run("new", 2, 0), run("over the count", 2, time.Minute)}
	old := expired(runs, map[series.Key]string{{Number: 1}: "open"}, &v1alpha1.Retention{Runs: 1, Age: &metav1.Duration{Duration: time.Hour}}, now)
	NewWithT(t).Expect(old).To(ConsistOf(HaveField("Name", "earlier of open"), HaveField("Name", "over the count")))
}
