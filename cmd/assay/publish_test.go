package main

import (
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/test/fakeforge"
	"assay.dev/assay/test/fakemodel"
)

func TestPublishReviewsTheForgesCommitsAndNoOthers(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("cart/total.go", brokenCart)
	server := httptest.NewServer(fakeforge.GitHub(l.repo))
	t.Cleanup(server.Close)
	args := []string{"review", "--publish", server.URL + "/acme/shop/pull/1/files", "--model", "openai/fake", "--model-url", l.url}
	l.Expect(l.run(args...).stderr).To(ContainSubstring("ASSAY_FORGE_TOKEN"))

	l.env = append(l.env, "ASSAY_FORGE_TOKEN="+fakeforge.Bot)
	l.expectStatus(l.run(append(args, "--base", "feature")...), 2)
	l.expectStatus(l.run(args...), 3)
	l.expectStatus(l.run(args...), 3)
	host, err := forge.New(forge.Config{Kind: "GitHub", URL: server.URL + "/acme/shop", Token: fakeforge.Bot})
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect(host.Comments(t.Context(), 1)).To(And(HaveLen(2), HaveEach(HaveField("Body", And(ContainSubstring("Off by one"), Not(ContainSubstring("/assay ")))))))
	l.Expect(host.Statuses(t.Context(), l.repo.Git("rev-parse", "HEAD")[:40])).To(ConsistOf(HaveField("State", forge.Failure)))
}
