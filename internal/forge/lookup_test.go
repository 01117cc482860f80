package forge

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

// connect serves handler behind a private authority, as the forge of that kind.
func connect(t *testing.T, kind string, handler http.Handler, change func(*Config)) Forge {
	server, d := httptest.NewTLSServer(handler), doubles[kind]
	t.Cleanup(server.Close)
	config := Config{
		Kind: kind, URL: server.URL + d.clonePath, APIURL: pick(d.apiPath == "", "", server.URL+d.apiPath), Token: testToken + "\n",
		CABundle: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
	}
	if change != nil {
		change(&config)
	}
	forge, err := New(config)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return forge
}

func eachKind(t *testing.T, test func(t *testing.T, g *WithT, kind string)) {
	for kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, NewWithT(t), kind) })
	}
}

func failWith(reason review.Reason, words string, temporary bool) OmegaMatcher {
	return And(MatchError(And(ContainSubstring(words), Not(ContainSubstring(testToken)))),
		WithTransform(review.AsFailure, HaveField("Reason", reason)), WithTransform(Temporary, Equal(temporary)))
}

func TestAPullRequestIsLookedUp(t *testing.T) {
	eachKind(t, func(t *testing.T, g *WithT, kind string) {
		forge := connect(t, kind, doubles[kind], nil)
		g.Expect(forge.Probe(t.Context())).To(Succeed())
		g.Expect(forge.PullRequest(t.Context(), 1)).To(And(
			HaveField("Title", "Title"), HaveField("Body", "Body"), HaveField("Author", "reader"), HaveField("Untrusted", false),
			HaveField("BaseRef", "main"), HaveField("BaseSHA", ""), HaveField("HeadSHA", headSHA), HaveField("HeadRef", fmt.Sprintf(doubles[kind].headRef, 1))))
		g.Expect(forge.PullRequest(t.Context(), 2)).To(HaveField("BaseSHA", forkPoint), "merged")
		g.Expect(forge.PullRequest(t.Context(), 99)).Error().To(failWith(review.RefNotFound, "no pull request 99", false))
		g.Expect(GitUser(kind)).NotTo(BeEmpty())
	})
}

func TestAForkIsTrustedOnlyIfItsAuthorIsKnownToWrite(t *testing.T) {
	eachKind(t, func(t *testing.T, g *WithT, kind string) {
		forge := connect(t, kind, doubles[kind], nil)
		for number, untrusted := range map[int64]bool{3: false, 4: true, 5: true, 6: true, 7: true} {
			g.Expect(forge.PullRequest(t.Context(), number)).To(HaveField("Untrusted", untrusted), "%v", scenarios[number])
		}
		g.Expect(forge.PullRequest(t.Context(), 8)).Error().To(failWith(review.RepositoryUnreachable, "HTTP 503", true))
	})
}

func TestFaultsAreNamedAndToldFromOutages(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	with := func(name, value string, next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { w.Header().Set(name, value); next(w, r) }
	}
	const unreachable = review.RepositoryUnreachable
	for name, c := range map[string]struct {
		handler http.Handler
		change  func(*Config)
		want    OmegaMatcher
	}{
		"wrong token":       {nil, func(c *Config) { c.Token = testToken + "x" }, failWith(review.CredentialRefused, "refused the token", false)},
		"no token":          {nil, func(c *Config) { c.Token = "" }, failWith(unreachable, "if it is private", false)},
		"wrong repository":  {nil, func(c *Config) { c.URL += "x" }, failWith(unreachable, "not found", false)},
		"unknown authority": {nil, func(c *Config) { c.CABundle = "" }, failWith(unreachable, "CA bundle", false)},
		"too few rights":    {respond(403, `{}`), nil, failWith(review.CredentialRefused, "HTTP 403", false)},
		"a web page":        {respond(200, `<html>`), nil, failWith(unreachable, "check forge and apiURL", false)},
		"redirect":          {http.RedirectHandler(elsewhere.URL, http.StatusFound), nil, failWith(unreachable, "redirects to "+elsewhere.URL, false)},
		"outage":            {respond(502, `<html>`), nil, failWith(unreachable, "HTTP 502", true)},
		"cut short":         {respond(200, `{"id`), nil, failWith(unreachable, "broken answer", true)},
		"hang-up":           {http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), nil, failWith(unreachable, "cannot be reached", true)},
		"rate limit":        {respond(429, `{}`), nil, failWith(unreachable, "rate", true)},
		"403 to wait":       {with("Retry-After", "60", respond(403, `{}`)), nil, failWith(unreachable, "rate", true)},
		"403 none left":     {with("X-RateLimit-Remaining", "0", with("X-RateLimit-Reset", "9999999999", respond(403, `{}`))), nil, failWith(unreachable, "rate", true)},
	} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, g *WithT, kind string) {
				forge := connect(t, kind, pick[http.Handler](c.handler == nil, doubles[kind], c.handler), c.change)
				g.Expect(forge.Probe(t.Context())).To(c.want)
				g.Expect(forge.PullRequest(t.Context(), 1)).Error().To(c.want)
			})
		})
	}
}

func TestAnAnswerWithoutCommitsIsNoPullRequest(t *testing.T) {
	eachKind(t, func(t *testing.T, g *WithT, kind string) {
		for _, body := range []string{`{}`, `null`} {
			g.Expect(connect(t, kind, respond(200, body), nil).PullRequest(t.Context(), 1)).Error().To(failWith(review.RepositoryUnreachable, "no commits", true))
		}
	})
}

func TestACallEndsWithItsContext(t *testing.T) {
	eachKind(t, func(t *testing.T, g *WithT, kind string) {
		ctx, cancel := context.WithCancel(t.Context())
		forge := connect(t, kind, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() }), nil)
		g.Expect(forge.Probe(ctx)).To(failWith(review.RepositoryUnreachable, "canceled", true))
	})
}
