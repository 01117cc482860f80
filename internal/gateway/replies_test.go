package gateway

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/planted"
)

func newStore(t *testing.T, dir string) *store.Store {
	cache, err := store.Open(dir, 1<<20)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return cache
}

func TestAReplyIsFreeTheSecondTimeWithinItsScope(t *testing.T) {
	g, cache, s := NewWithT(t), newStore(t, t.TempDir()), serve(t, model.OpenAI)
	g.Expect(open(New(cache), s.endpoint).Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine"}))

	s.endpoint.APIKey, s.endpoint.Price.Input = "rotated", 2
	broke := New(cache).Session("team", []model.Endpoint{s.endpoint}, NewAccount(FixedBank(0)))
	g.Expect(broke.Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine", Cached: true}))
	g.Expect(broke.Usage()).To(Equal(review.Usage{CacheHits: 1}))

	stranger := New(cache).Session("other", []model.Endpoint{s.endpoint}, NewAccount(FixedBank(0)))
	g.Expect(errorOf(stranger.Complete(t.Context(), question("a")))).To(failWith(review.BudgetExhausted, "--budget"))
}

func TestAllThatShapesAReplyIsInItsKey(t *testing.T) {
	g, keys := NewWithT(t), map[string]bool{}
	for i, change := range []func(*model.Endpoint, *model.Request){
		func(*model.Endpoint, *model.Request) {},
		func(e *model.Endpoint, _ *model.Request) { e.Provider = model.Anthropic },
		func(e *model.Endpoint, _ *model.Request) { e.URL = "u" },
		func(e *model.Endpoint, _ *model.Request) { e.Model = "m" },
		func(e *model.Endpoint, _ *model.Request) { e.Temperature = new(0.0) },
		func(e *model.Endpoint, _ *model.Request) { e.ReasoningEffort = "low" },
		func(_ *model.Endpoint, r *model.Request) { r.System = "" },
		func(_ *model.Endpoint, r *model.Request) { r.Messages[2].Text = "" },
		func(_ *model.Endpoint, r *model.Request) { r.Schema = nil },
		func(_ *model.Endpoint, r *model.Request) { r.Tools = nil },
		func(_ *model.Endpoint, r *model.Request) { r.MustAnswer = false },
		func(_ *model.Endpoint, r *model.Request) { r.MaxOutputTokens++ },
	} {
		endpoint, request := model.Endpoint{}, fullRequest()
		change(&endpoint, &request)
		key, err := replyKey(endpoint, request)
		keys[key] = true
		g.Expect(keys, err).To(HaveLen(i + 1))
	}
}

func TestFreshReplacesTheCachedReply(t *testing.T) {
	g := NewWithT(t)
	s := serveWith(t, model.OpenAI, openAIDouble(fakemodel.Config{Rules: []fakemodel.Rule{{Times: 1, Reply: &fakemodel.Reply{Text: "junk"}}}}))
	session, fresh := open(New(newStore(t, t.TempDir())), s.endpoint), question("a")
	fresh.Fresh = true
	g.Expect(session.Complete(t.Context(), question("a"))).To(HaveField("Text", "junk"))
	g.Expect(session.Complete(t.Context(), fresh)).To(Equal(model.Reply{Text: "fine"}))
	g.Expect(session.Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine", Cached: true}))
}

func TestRepliesThatMayBeBetteredAreNotCached(t *testing.T) {
	for name, reply := range map[string]fakemodel.Reply{"empty": {Text: " "}, "cut off by the budget": {Text: "fi", FinishReason: "length"}} {
		t.Run(name, func(t *testing.T) {
			g, gateway := NewWithT(t), New(newStore(t, t.TempDir()))
			s := serveWith(t, model.OpenAI, openAIDouble(fakemodel.Config{Rules: []fakemodel.Rule{{Times: 1, Reply: &reply}}}))
			tight := gateway.Session("team", []model.Endpoint{s.endpoint}, NewAccount(FixedBank(2000)))
			g.Expect(tight.Complete(t.Context(), question("a"))).To(HaveField("Text", reply.Text))
			g.Expect(open(gateway, s.endpoint).Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine"}))
		})
	}
}

func TestIdenticalRequestsInFlightArePaidOnce(t *testing.T) {
	g, s := NewWithT(t), serveWith(t, model.OpenAI, openAIDouble(fakemodel.Config{Delay: 50 * time.Millisecond}))
	session := open(New(newStore(t, t.TempDir())), s.endpoint)
	g.Expect(together(8, func(int) error { return errorOf(session.Complete(t.Context(), question("a"))) })).To(HaveEach(Succeed()))
	g.Expect(s.sent()).To(HaveLen(1))
	g.Expect(session.Usage()).To(And(HaveField("Calls", int64(1)), HaveField("CacheHits", int64(7))))
}

func TestOneRunsCancellationDoesNotFailAnother(t *testing.T) {
	g, gateway, s := NewWithT(t), New(nil), serve(t, model.OpenAI, hang)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = open(gateway, s.endpoint).Complete(ctx, question("a")) }()
	g.Eventually(s.sent, "10s").Should(HaveLen(1))
	time.AfterFunc(20*time.Millisecond, cancel)
	g.Expect(open(gateway, s.endpoint).Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine"}))
}

func TestAFailingStoreFailsNoCall(t *testing.T) {
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "cache")
	session := open(New(newStore(t, dir)), serve(t, model.OpenAI).endpoint)
	g.Expect(os.RemoveAll(dir)).To(Succeed())
	g.Expect(os.WriteFile(dir, nil, 0o600)).To(Succeed())
	g.Expect(session.Complete(t.Context(), question("a"))).To(Equal(model.Reply{Text: "fine"}))
}

func TestASecretReachesNeitherModelNorMessage(t *testing.T) {
	secret := planted.Secrets(1)[0]
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		s, request := serve(t, provider, refuse(400, "near "+secret.Line)), fullRequest()
		request.System, request.Messages[0].Text, request.Messages[2].Text = secret.Line, secret.Line, secret.Line
		request.Messages[1].ToolCalls[0].Arguments = `{"why":"` + secret.Value + `"}`
		g.Expect(errorOf(open(New(nil), s.endpoint).Complete(t.Context(), request))).To(MatchError(Not(ContainSubstring(secret.Value))))
		g.Expect(s.sent()).To(HaveEach(Not(ContainSubstring(secret.Value))))
		g.Expect(request.Messages[0].Text).To(Equal(secret.Line), "the caller's request is its own")
	})
}
