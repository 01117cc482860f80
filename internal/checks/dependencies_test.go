package checks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

var flaws = []flaw{
	{id: "GHSA-1", name: "parser", fixed: "1.10.0", severity: "HIGH", affected: []string{"1.2.0", "1.9.0"}, aliases: []string{"CVE-1"}},
	{id: "OTHER-1", name: "parser", fixed: "1.10.0", affected: []string{"1.2.0", "1.9.0"}, aliases: []string{"CVE-1"}},
	{id: "GHSA-2", name: "parser", fixed: "1.3.0", severity: "LOW", affected: []string{"1.2.0"}},
	{id: "GHSA-3", name: "colours", severity: "MODERATE", affected: []string{"1.0.0"}},
	{id: "MAL-1", name: "stealer", affected: []string{"1.0.0", "2.0.0"}},
	{id: "GHSA-4", name: "cleared", severity: "HIGH", affected: []string{"1.0.0"}, withdrawn: true},
}

// yarnLock changes a lock file. An entry is a sign as in a diff, a name, an @ and a version.
func yarnLock(entries ...string) File {
	var diff strings.Builder
	diff.WriteString("# yarn lockfile v1\n")
	for _, entry := range entries {
		name, version, _ := strings.Cut(entry, "@")
		fmt.Fprintf(&diff, "%s@^1:\n%c  version %q\n", name, name[0], version)
	}
	return patched("yarn.lock", diff.String())
}

func lookUp(t *testing.T, feed review.Advisories, files ...File) ([]review.Finding, review.Source) {
	t.Helper()
	change := changeOf(t, "", files...)
	change.Settings.Advisories = feed
	findings, sources := runSource(t, sourceDependencies, change)
	NewWithT(t).Expect(sources).To(HaveLen(1))
	return findings, sources[0]
}

func TestOnlyAdvisoriesThatAChangeBringsAreReported(t *testing.T) {
	directory := osvCopy(t, flaws)
	mirror := httptest.NewServer(http.FileServer(http.Dir(directory)))
	t.Cleanup(mirror.Close)
	feeds := map[string]review.Advisories{"API": {API: newOSVAPI(t, flaws).URL}, "directory": {Database: directory}, "mirror": {Database: mirror.URL}}

	for entries, want := range map[string]string{
		"+parser@1.2.0":                  "Warning 3 parser 1.2.0 is affected by GHSA-1 and 1 more; fixed in 1.10.0",
		"-parser@1.9.0 +parser@1.2.0":    "Nitpick 3 parser 1.2.0 is affected by GHSA-2; fixed in 1.3.0",
		"=parser@1.2.0 +colours@1.0.0":   "Suggestion 5 colours 1.0.0 is affected by GHSA-3",
		"-stealer@1.0.0 +stealer@2.0.0":  "Critical 3 stealer 2.0.0 is known to be malicious",
		"-parser@1.2.0 +parser@1.9.0":    "",
		"+parser@1.10.0 +cleared@1.0.0":  "",
		"-stealer@1.0.0 +harmless@1.0.0": "",
	} {
		for name, feed := range feeds {
			t.Run(entries+" "+name, func(t *testing.T) {
				g := NewWithT(t)
				findings, source := lookUp(t, feed, yarnLock(strings.Fields(entries)...))
				g.Expect(source).To(Equal(review.Source{Name: sourceDependencies, State: review.Available}))
				var got strings.Builder
				for _, f := range findings {
					fmt.Fprintf(&got, "%s %d %s", f.Severity, f.StartLine, f.Title)
					g.Expect(f.Blocking).To(Equal(strings.Contains(f.Title, "malicious")))
				}
				g.Expect(got.String()).To(Equal(want))
			})
		}
	}
}

func TestMoreThanOneBatchOfPackagesIsLookedUp(t *testing.T) {
	entries := []string{"+stealer@1.0.0"}
	for i := range 2100 {
		entries = append(entries, fmt.Sprintf("+p%d@1.0.0", i))
	}
	findings, _ := lookUp(t, review.Advisories{API: newOSVAPI(t, flaws).URL}, yarnLock(entries...))
	NewWithT(t).Expect(findings).To(ConsistOf(HaveField("Rule", "stealer@1.0.0")))
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func TestNamesGoOnlyWhereTheProfileSays(t *testing.T) {
	g := NewWithT(t)
	api, lock := newOSVAPI(t, flaws), yarnLock("=kept@1.0.0", "-gone@1.0.0", "+private@1.0.0")

	redirect := httptest.NewServer(http.RedirectHandler(api.URL+"/v1/querybatch", http.StatusTemporaryRedirect))
	t.Cleanup(redirect.Close)
	_, source := lookUp(t, review.Advisories{API: redirect.URL}, lock)
	g.Expect(source.Fault).To(BeTrue())
	g.Expect(api.asked).To(BeEmpty(), "a redirect to another host")

	lookUp(t, review.Advisories{API: api.URL}, lock, added("testdata/yarn.lock", "fixture@1:\n  version 1.0.0"))
	g.Expect(api.asked).To(ConsistOf("private@1.0.0"))

	var requests []string
	usual := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = usual })
	http.DefaultTransport = roundTripper(func(r *http.Request) (*http.Response, error) {
		requests = append(requests, r.Method+" "+r.URL.RequestURI())
		return nil, http.ErrServerClosed
	})
	_, source = lookUp(t, review.Advisories{}, lock)
	g.Expect(source).To(And(HaveField("State", review.Missing), HaveField("Fault", false)))
	g.Expect(requests).To(BeEmpty(), "with no feed")
	lookUp(t, review.Advisories{Database: api.URL}, lock)
	g.Expect(requests).To(ConsistOf("GET /npm/all.zip"))
}

func TestALookupThatFailsIsNotClean(t *testing.T) {
	answering := func(status int, body string) review.Advisories {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}))
		t.Cleanup(server.Close)
		return review.Advisories{API: server.URL}
	}
	expectFault := func(reason string, feed review.Advisories, file File) {
		_, source := lookUp(t, feed, file)
		NewWithT(t).Expect(source).To(And(HaveField("Fault", true), HaveField("Reason", ContainSubstring(reason))))
	}
	for reason, feed := range map[string]review.Advisories{
		"503":              answering(http.StatusServiceUnavailable, ""),
		"is not OSV's":     answering(http.StatusOK, "<html>"),
		"answered 0 of 1":  answering(http.StatusOK, "{}"),
		"still had more":   answering(http.StatusOK, `{"results": [{"next_page_token": "a"}]}`),
		"npm/all.zip":      {Database: t.TempDir()},
		"holds no records": {Database: osvCopy(t, nil)},
	} {
		expectFault(reason, feed, yarnLock("+parser@1.2.0"))
	}
	expectFault("package-lock.json cannot be read", review.Advisories{Database: t.TempDir()}, added("package-lock.json", "{"))
}
