package forge

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheAPIIsFoundFromTheCloneURL(t *testing.T) {
	for _, c := range []struct{ kind, url, apiURL, api, path string }{
		{"GitHub", "https://GitHub.com/acme/shop.git/", "", "https://api.github.com", "acme/shop"},
		{"GitHub", "git@github.com:acme/shop.git", "", "https://api.github.com", "acme/shop"},
		{"GitHub", "ssh://git@ssh.github.com:443/acme/shop", "", "https://api.github.com", "acme/shop"},
		{"GitHub", "acme@acme.ghe.com:acme/shop.git", "", "https://api.acme.ghe.com", "acme/shop"},
		{"GitHub", "https://me:pw@git.example.com:8443/acme/shop", "", "https://git.example.com:8443/api/v3", "acme/shop"},
		{"GitHub", "https://git.example.com/acme/shop", "https://api.example.com/", "https://api.example.com", "acme/shop"},
		{"GitLab", "https://gitlab.com/a/b/c/shop.git", "", "https://gitlab.com/api/v4", "a/b/c/shop"},
		{"GitLab", "ssh://git@altssh.gitlab.com:443/a/shop.git", "", "https://gitlab.com/api/v4", "a/shop"},
		{"GitLab", "https://example.com/lab/a/b/c/shop.git", "https://example.com/lab/api/v4/", "https://example.com/lab/api/v4", "a/b/c/shop"},
		{"GitLab", "https://example.com/labs/shop.git", "https://example.com/lab", "https://example.com/lab/api/v4", "labs/shop"},
		{"GitLab", "git@example.com:lab/shop.git", "https://example.com/lab/api/v4", "https://example.com/lab/api/v4", "lab/shop"},
		{"Gitea", "http://example.com:3000/tools/git/acme/shop.git", "", "http://example.com:3000/tools/git/api/v1", "acme/shop"},
		{"Gitea", "ssh://git@[2001:db8::1]:2222/acme/shop.git", "", "https://[2001:db8::1]/api/v1", "acme/shop"},
		{"Gitea", "git@example.com:/acme/shop.git", "http://gitea:3000", "http://gitea:3000/api/v1", "acme/shop"},
	} {
		NewWithT(t).Expect(locate(kinds[c.kind], Config{URL: c.url, APIURL: c.apiURL})).To(Equal(location{c.api, c.path}), c.url)
	}
}

func TestABadConfigIsNamedWithoutItsPassword(t *testing.T) {
	const url = "https://example.com/acme/shop"
	for _, c := range []struct {
		config Config
		words  string
	}{
		{Config{Kind: "Darcs", URL: url}, "use GitHub, GitLab or Gitea"},
		{Config{Kind: "Gitea", URL: "https://me:hunter2@example.com/shop"}, "no owner"},
		{Config{Kind: "Gitea", URL: "https://example.com/acme/../shop"}, "no owner"},
		{Config{Kind: "Gitea", URL: "/srv/acme/shop"}, "no owner"},
		{Config{Kind: "Gitea", URL: "srv/acme/shop"}, "no owner"},
		{Config{Kind: "GitLab", URL: url, APIURL: "https://me:hunter2@example.com"}, "apiURL"},
		{Config{Kind: "GitHub", URL: url, Token: "hunter2\nhunter2"}, "line break"},
		{Config{Kind: "GitHub", URL: url, CABundle: "junk"}, "CA bundle"},
	} {
		NewWithT(t).Expect(New(c.config)).Error().To(MatchError(And(ContainSubstring(c.words), Not(ContainSubstring("hunter2")))))
	}
}

func FuzzParseCloneURL(f *testing.F) {
	f.Add("git@example.com:a/b.git")
	f.Add("https://me:pw@example.com:1/a/b/c?d#e")
	f.Fuzz(func(t *testing.T, text string) {
		if clone, ok := parseCloneURL(text); ok {
			_, path := clone.splitOwned()
			g := NewWithT(t)
			g.Expect(strings.Split(path, "/")).To(And(HaveLen(2), HaveEach(Not(BeElementOf("", ".", "..")))))
			g.Expect(clone.origin).To(MatchRegexp(`^https?://[^@/]+$`))
		}
	})
}
