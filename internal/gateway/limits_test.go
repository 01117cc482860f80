package gateway

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

func together(n int, do func(i int) error) []error {
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { errs[i] = do(i) })
	}
	all.Wait()
	return errs
}

func TestRunsShareAnEndpointsLimit(t *testing.T) {
	g, gateway := NewWithT(t), quickGateway(nil)
	load := &gauge{next: strictDouble(model.OpenAI), allowed: 2}
	s := serveWith(t, model.OpenAI, load)
	g.Expect(together(20, func(i int) error {
		endpoint := s.endpoint
		endpoint.Concurrency, endpoint.Model = 2, []string{"m1", "m2"}[i%2]
		return errorOf(open(gateway, endpoint).Complete(t.Context(), question(fmt.Sprint(i))))
	})).To(HaveEach(Succeed()))
	g.Expect(load.refused.Load()).To(BeZero())
}

func TestALimitThatOnlyTheServerKnowsIsLearnt(t *testing.T) {
	g, gateway := NewWithT(t), quickGateway(nil)
	load := &gauge{next: strictDouble(model.OpenAI), allowed: 2}
	s := serveWith(t, model.OpenAI, load)
	g.Expect(together(40, func(i int) error {
		return errorOf(open(gateway, s.endpoint).Complete(t.Context(), question(fmt.Sprint(i))))
	})).To(HaveEach(Succeed()))
	g.Expect(load.refused.Load()).To(BeNumerically("<", 40))
}

func TestAPauseHoldsForOtherRunsButNotOtherKeys(t *testing.T) {
	g, gateway := NewWithT(t), quickGateway(nil)
	s := serve(t, model.OpenAI, respond(429, "{}", "Retry-After", "500"))
	for range 2 {
		g.Expect(errorOf(open(gateway, s.endpoint).Complete(t.Context(), question("a")))).To(failWith(review.ModelUnavailable, "limiting the rate"))
	}
	g.Expect(s.sent()).To(HaveLen(1))
	s.endpoint.APIKey = "another"
	g.Expect(errorOf(open(gateway, s.endpoint).Complete(t.Context(), question("a")))).To(failWith(review.ModelKeyRefused, ""))
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	g, s := NewWithT(t), serve(t, model.OpenAI, respond(429, "{}", "Retry-After", "0.2"))
	earliest := time.Now().Add(200 * time.Millisecond)
	g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred())
	g.Expect(time.Now()).To(BeTemporally(">=", earliest))
}

func TestTheBreakerOpensForAllRunsAndClosesAgain(t *testing.T) {
	g, gateway := NewWithT(t), quickGateway(nil)
	const attempts = breakerCalls * maxAttempts
	s := serve(t, model.OpenAI, slices.Repeat([]http.HandlerFunc{refuse(503, "down")}, attempts+1)...)
	ask := func() error { return errorOf(open(gateway, s.endpoint).Complete(t.Context(), question("a"))) }
	route, _ := gateway.route(s.endpoint)
	coolDown := func() { route.health.state.openUntil = time.Now() }

	for range breakerCalls + 2 {
		g.Expect(ask()).To(failWith(review.ModelUnavailable, "HTTP 503 (down)"))
	}
	g.Expect(s.sent()).To(HaveLen(attempts))
	coolDown()
	g.Expect([]error{ask(), ask()}).To(HaveEach(HaveOccurred()))
	g.Expect(s.sent()).To(HaveLen(attempts+1), "one attempt opens it again")
	coolDown()
	g.Expect([]error{ask(), ask()}).To(HaveEach(Succeed()))
}

func TestPaidFailuresAreFew(t *testing.T) {
	g, s := NewWithT(t), serveWith(t, model.OpenAI, http.HandlerFunc(hangUp))
	g.Expect(errorOf(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a")))).To(failWith(review.ModelUnavailable, "broke the connection"))
	g.Expect(s.sent()).To(HaveLen(maxPaidAttempts))
}

func TestATimeoutIsSpentAndNotRetried(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		gateway, s := quickGateway(nil), serve(t, provider, hang)
		gateway.pace.timeout = time.Second
		session := open(gateway, s.endpoint)
		g.Expect(errorOf(session.Complete(t.Context(), question("a")))).To(failWith(review.ModelUnavailable, "no answer in time"))
		g.Expect(session.Usage().OutputTokens).To(BeEquivalentTo(4000))
	})
}

func TestCancellingFreesTheSlotAndSpendsOnlyWhatWasSent(t *testing.T) {
	g, gateway, s := NewWithT(t), quickGateway(nil), serve(t, model.OpenAI, hang)
	s.endpoint.Concurrency = 1
	session := open(gateway, s.endpoint)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan []error)
	go func() {
		done <- together(3, func(i int) error { return errorOf(session.Complete(ctx, question(fmt.Sprint(i)))) })
	}()
	g.Eventually(s.sent, "10s").Should(HaveLen(1))
	cancel()
	g.Expect(<-done).To(HaveEach(MatchError(context.Canceled)))
	g.Expect(session.Usage().OutputTokens).To(BeEquivalentTo(4000))
	g.Expect(session.Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred())
}

func TestFallback(t *testing.T) {
	down, noCredit := refuse(503, "down"), refuse(402, "no credit")
	for name, c := range map[string]struct {
		main, spare http.Handler
		want        OmegaMatcher
	}{
		"answers when the model is down": {down, strictDouble(model.Anthropic), Succeed()},
		"answers when quota is spent":    {noCredit, strictDouble(model.Anthropic), Succeed()},
		"hides no wrong key":             {refuse(401, ""), strictDouble(model.Anthropic), failWith(review.ModelKeyRefused, "")},
		"names both causes, in a cycle":  {down, noCredit, And(failWith(review.ModelQuotaSpent, "(down)"), MatchError(ContainSubstring("(no credit)")))},
	} {
		t.Run(name, func(t *testing.T) {
			main, spare := serveWith(t, model.OpenAI, c.main).endpoint, serveWith(t, model.Anthropic, c.spare).endpoint
			main.Fallback, spare.Name, spare.Fallback = "spare", "spare", "main"
			NewWithT(t).Expect(errorOf(open(quickGateway(nil), main, spare).Complete(t.Context(), fullRequest()))).To(c.want)
		})
	}
}
