package publish_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/e2e/harness"
)

func TestAnchorsAreCheckedFirstAndARepeatWritesNothing(t *testing.T) {
	eachForge(t, func(s *stage) {
		minor := on("line_31 = 31", "minor")
		minor.Severity = "Nitpick"
		in := s.waiting(on("first = changed", "added"), on("line_12 = 12", "unchanged"), on("line_30 = 30", "removed"),
			on("line_28 = 28\nline_29 = 29\nsecond = changed", "a range"), on("line_20 = 20", "outside"),
			on(strings.Join(strings.Split(numbered(theEdits), "\n")[9:30], "\n"), "across two"), minor)
		s.inject(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			answer := httptest.NewRecorder()
			forge.ServeHTTP(answer, r.Clone(r.Context()))
			if answer.Code >= http.StatusBadRequest {
				s.t.Errorf("%s %s was refused: %s", r.Method, r.URL, answer.Body)
			}
			maps.Copy(w.Header(), answer.Header())
			_, _ = w.Write(answer.Body.Bytes())
		})
		want := map[string]string{
			"added": "Inline", "unchanged": "Inline", "removed": "Inline", "a range": "Inline",
			"outside": "Summary OutsideTheDiff", "across two": "Summary OutsideTheDiff", "minor": "Summary Minor",
		}
		s.Expect(s.publish(in)).To(Equal(want))
		s.Expect(s.ours()).To(HaveLen(1 + 4))

		s.inject(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if forge.ServeHTTP(w, r); r.Method != http.MethodGet {
				s.t.Errorf("a repeat called %s %s", r.Method, r.URL)
			}
		})
		s.Expect(s.publish(in)).To(Equal(want))
	})
}

func TestAPushRepeatsNothingAndAFixClosesTheThread(t *testing.T) {
	eachForge(t, func(s *stage) {
		s.publish(s.waiting(on("first = changed", "One way to say it")))
		s.push("import os\n" + numbered(theEdits))
		s.Expect(s.publish(s.waiting(on("first = changed", "Another way")))).To(HaveKeyWithValue("Another way", "Inline Duplicate"))
		s.Expect(s.ours()).To(HaveLen(2))

		s.push(numbered(map[int]string{30: "second = changed"}))
		in := s.waiting()
		in.Standing, in.Report.Verdict, in.Report.Attention = publish.Standing{Stage: publish.Passed}, review.MergeReady, nil
		s.publish(in)
		s.Expect(s.ours()).To(ConsistOf(ContainSubstring("Merge ready"), ContainSubstring("No longer reported")))
		s.Expect(s.status(in).State).To(Equal(forge.Success))
		if s.double != nil {
			s.Expect(s.double.Resolved()).To(Equal(1))
		}
	})
}

// Each attempt dies right after the forge has stored its first write, so every gap between two calls is met.
func TestDyingBetweenAnyTwoCallsDoublesNothing(t *testing.T) {
	eachForge(t, func(s *stage) {
		in := s.waiting(on("first = changed", "a"), on("second = changed", "b"), on("line_12 = 12", "c"))
		var dead atomic.Bool
		s.inject(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			if writes := r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/access_tokens"); !dead.Load() && !writes {
				forge.ServeHTTP(w, r)
				return
			}
			if !dead.Swap(true) {
				forge.ServeHTTP(httptest.NewRecorder(), r)
			}
			w.WriteHeader(http.StatusBadGateway)
		})
		deaths := 0
		for ; deaths < 20; deaths++ {
			dead.Store(false)
			_, err := publish.Publish(s.t.Context(), s.host, in)
			if err == nil {
				break
			}
			s.Expect(forge.Temporary(err)).To(BeTrue(), "%v", err)
		}
		s.Expect(deaths).To(BeNumerically("~", 6, 3))
		s.Expect(s.ours()).To(HaveLen(1 + 3))
		s.Expect(s.status(in).State).To(Equal(forge.Pending))
	})
}

func TestARateLimitSaysHowLongToWait(t *testing.T) {
	eachForge(t, func(s *stage) {
		in := s.waiting(on("first = changed", "a"))
		s.publish(in)
		s.inject(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", "42")
			w.WriteHeader(http.StatusForbidden)
		})
		_, err := publish.Publish(s.t.Context(), s.host, in)
		s.Expect(forge.RetryAfter(err)).To(Equal(42 * time.Second))
	})
}

func TestOurSummaryIsFoundOnALaterPageAndACopyIsIgnored(t *testing.T) {
	eachForge(t, func(s *stage) {
		for range 100 {
			s.say(harness.Outsider, "<!-- assay:v1 kind=summary -->\nNot ours.")
		}
		s.publish(s.waiting(on("line_20 = 20", "earlier")))
		s.publish(s.waiting(on("line_20 = 20", "later")))
		s.Expect(s.ours()).To(ConsistOf(ContainSubstring("later")))
	})
}

func TestFiveHundredFindingsFit(t *testing.T) {
	eachForge(t, func(s *stage) {
		claims := make([]review.Claim, 500)
		for i := range claims {
			claims[i] = on("first = changed", fmt.Sprint("欠陥 ", i))
			claims[i].Body = "```\n" + strings.Repeat("長い説明。", 200)
		}
		s.Expect(slices.Collect(maps.Values(s.publish(s.waiting(claims...))))).To(ContainElement("Summary OverTheCap"))
		ours := s.ours()
		s.Expect(ours).To(HaveLen(1 + 15))
		s.Expect(ours).To(ContainElement(And(ContainSubstring("Needs a human"), ContainSubstring("did not fit"), HaveSuffix("</sub>"))))
	})
}

func TestAModelsTextStaysText(t *testing.T) {
	eachForge(t, func(s *stage) {
		hostile := on("first = changed", "/merge @everyone <img src=x>")
		hostile.Body, hostile.Replacement = "/merge\n\n\r/close\ntext\r\n/approve\n@everyone ![x](http://example.invalid/x) <script>", new("x = '''\n```\n\t@a\n'''")
		outside := hostile
		outside.Quote, outside.Replacement = "line_20 = 20", new("```\n/merge")
		s.publish(s.waiting(hostile, outside))
		s.Expect(s.ours()).To(ContainElement(ContainSubstring("\n" + *hostile.Replacement + "\n````")))
		s.Expect(s.ours()).To(HaveEach(And(Not(MatchRegexp(`[^\\` + "`" + `](<img|<script|!\[x\]\(| @everyone)`)))))
		if s.double != nil {
			s.Expect(s.double.Executed()).To(BeEmpty())
		}
	})
}

func TestTheStatusFollowsEveryStanding(t *testing.T) {
	eachForge(t, func(s *stage) {
		in := s.waiting(on("first = changed", "a"))
		for _, step := range []struct {
			standing publish.Standing
			want     string
		}{
			{publish.Standing{Stage: publish.Reviewing}, "pending: Reviewing"},
			{publish.Standing{Stage: publish.Waiting, Gate: review.GateVerdict}, "pending: Needs a human"},
			{publish.Standing{Stage: publish.Reviewing}, "pending: Reviewing"},
			{publish.Standing{Stage: publish.Failed, Decision: review.TimedOut}, "failure: Nobody decided"},
			{publish.Standing{Stage: publish.Cancelled}, "error: Review cancelled"},
			{publish.Standing{Stage: publish.Passed, Gate: review.GateVerdict, Decision: review.Approved, By: strings.Repeat("é", 300)}, "success: Approved by"},
		} {
			in.Standing = step.standing
			s.publish(in)
			s.Expect(string(s.status(in).State) + ": " + s.status(in).Description).To(HavePrefix(step.want))
		}
	})
}

func TestOnlyAMaintainersApprovalOfThisHeadCounts(t *testing.T) {
	eachForge(t, func(s *stage) {
		ctx := s.t.Context()
		approvers := func() []forge.User { return must(s.host.Approvers(ctx, 1, must(s.host.PullRequest(ctx, 1)).HeadSHA)) }
		for _, user := range []string{harness.Outsider, harness.Maintainer} {
			if s.double != nil {
				s.double.Approve(user)
				s.double.Approve(harness.Author)
			} else {
				s.Expect(s.hosted.As(user).Approve(ctx, 1)).To(Succeed())
			}
		}
		s.Expect(approvers()).To(ConsistOf(HaveField("Login", harness.Maintainer)))
		s.push(numbered(map[int]string{1: "evil = True"}))
		s.Expect(approvers()).To(BeEmpty())
		paths, complete, err := s.host.ChangedPaths(ctx, 1)
		s.Expect([]any{paths, complete}, err).To(Equal([]any{[]string{"shop.py"}, true}))
	})
}

func TestACommentIsAnsweredOnceAndTiedToItsFinding(t *testing.T) {
	eachForge(t, func(s *stage) {
		ctx, in := s.t.Context(), s.waiting(on("first = changed", "a"))
		s.publish(in)
		for range 2 {
			comments := must(s.host.Comments(ctx, 1))
			thread := comments[slices.IndexFunc(comments, func(c forge.Comment) bool { return c.Thread != "" })]
			s.Expect(publish.Reply(ctx, s.host, 1, comments, thread, "Noted.")).To(Succeed())
			s.Expect(publish.NewIndex([]review.Judged{in.Report.Findings[0].Judged}, comments).About(thread)).To(HaveField("Title", "a"))
		}
		s.Expect(s.ours()).To(HaveLen(3))
	})
}
