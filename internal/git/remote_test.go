package git

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/gittest"
)

func TestMain(m *testing.M) {
	depths = []int{2, 8, 32}
	lagWaits = []time.Duration{time.Millisecond, time.Millisecond}
	m.Run()
}

var feature = Refs{Base: "main", Head: "feature/one"}

// twoBranches has one changed file between main and feature/one, and one that is not.
func twoBranches(t *testing.T, flags ...string) (r *gittest.Repository, base, head string) {
	t.Helper()
	r = gittest.New(t, flags...)
	r.Write("a.txt", "old\n")
	r.Write("untouched.txt", "untouched\n")
	base = r.Commit("Start")
	r.Branch(feature.Head)
	r.Write("a.txt", "new\n")
	return r, base, r.Commit("Change")
}

func commitMany(r *gittest.Repository, name string, count int) {
	for i := range count {
		r.Git("commit", "--quiet", "--allow-empty", "--message", fmt.Sprint(name, i))
	}
}

func fetch(t *testing.T, remote Remote, refs Refs) (*Repository, error) {
	t.Helper()
	r, err := Fetch(t.Context(), t.TempDir(), remote, refs)
	if err == nil {
		t.Cleanup(func() { _ = r.Close() })
	}
	return r, err
}

// changedContent returns what the head holds in each changed file.
func changedContent(g Gomega, r *Repository) map[string]string {
	deltas, err := r.Changes(context.Background())
	g.Expect(err).NotTo(HaveOccurred())
	blobs := map[string]string{}
	g.Expect(r.Read(context.Background(), BlobsOf(deltas), review.MaxFileBytes, func(b Blob) error {
		blobs[b.ID] = string(b.Data)
		return nil
	})).To(Succeed())
	contents := map[string]string{}
	for _, delta := range deltas {
		contents[delta.Path()] = blobs[delta.Head.ID]
	}
	return contents
}

var theChange = map[string]string{"a.txt": "new\n"}

func failsWith(reason review.Reason, phrase string) OmegaMatcher {
	return And(HaveOccurred(), WithTransform(review.AsFailure, And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(phrase)))))
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestFetchesFromEveryKindOfServer(t *testing.T) {
	r, base, head := twoBranches(t)
	r.Git("tag", "--annotate", "--message", "One", "v1", base)
	r.Git("update-ref", "refs/pull/1/head", head)
	for name, c := range map[string]struct {
		server      gittest.Options
		credentials Credentials
		refs        Refs
	}{
		"branches":                   {refs: feature},
		"a tag and a full ref":       {refs: Refs{Base: "v1", Head: "refs/pull/1/head"}},
		"commit IDs":                 {refs: Refs{Base: base, Head: head}},
		"no filters":                 {server: gittest.Options{Legacy: true}, refs: feature},
		"a private CA":               {server: gittest.Options{TLS: true}, refs: feature},
		"a bearer token":             {gittest.Options{BearerToken: "relay"}, Credentials{BearerToken: "relay"}, feature},
		"a password saved in a file": {gittest.Options{Username: "bot", Password: "p:a ss"}, Credentials{Username: "bot", Password: "p:a ss\n"}, feature},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			server := r.Serve(c.server)
			fetched, err := fetch(t, Remote{URL: server.URL, CABundle: server.CABundle, Credentials: c.credentials}, c.refs)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(fetched.Commits).To(Equal(review.Commits{Base: base, Head: head, MergeBase: base}))
			g.Expect(changedContent(g, fetched)).To(Equal(theChange))
		})
	}
}

func TestFetchesPinnedCommitsAfterTheBranchesMovedOn(t *testing.T) {
	r, base, head := twoBranches(t)
	commitMany(r, "later", 3)
	r.Git("update-ref", "refs/pull/1/head", "HEAD")
	r.Git("checkout", "--quiet", "main")
	r.Git("branch", "-D", feature.Head)
	commitMany(r, "main", 3)
	for _, legacy := range []bool{false, true} {
		g := NewWithT(t)
		fetched, err := fetch(t, Remote{URL: r.Serve(gittest.Options{Legacy: legacy}).URL}, Refs{Base: base, Head: head, HeadRef: "refs/pull/1/head"})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(fetched.Commits).To(Equal(review.Commits{Base: base, Head: head, MergeBase: base}))
		g.Expect(changedContent(g, fetched)).To(Equal(theChange))
	}
}

func TestFetchesSHA256(t *testing.T) {
	r, base, head := twoBranches(t, "--object-format=sha256")
	for _, refs := range []Refs{feature, {Base: base, Head: head}} {
		g := NewWithT(t)
		fetched, err := fetch(t, Remote{URL: r.Serve(gittest.Options{}).URL}, refs)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(changedContent(g, fetched)).To(Equal(theChange))
	}
}

func TestFetchesNeitherOldHistoryNorUnreadContent(t *testing.T) {
	g := NewWithT(t)
	r, first, _ := twoBranches(t)
	commitMany(r, "old", 10)
	r.Write("a.txt", "newer\n")
	head := r.Commit("Change again")
	fetched, err := fetch(t, Remote{URL: r.Serve(gittest.Options{}).URL}, Refs{Base: r.Git("rev-parse", "HEAD^"), Head: head})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(changedContent(g, fetched)).To(HaveLen(1))

	held, err := fetched.objects.run(t.Context(), "", "cat-file", "--batch-all-objects", "--batch-check")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(held).To(And(ContainSubstring(head), Not(ContainSubstring(first)), Not(ContainSubstring(r.Git("rev-parse", "HEAD:untouched.txt")))))
}

func TestFetchesFromAServerThatFiltersButServesNoObjectByID(t *testing.T) {
	g := NewWithT(t)
	r, _, _ := twoBranches(t)
	backend := r.Handler(gittest.Options{})
	address := serve(t, func(w http.ResponseWriter, request *http.Request) {
		request.Header.Del("Git-Protocol")
		recorded := httptest.NewRecorder()
		backend.ServeHTTP(recorded, request)
		w.Header().Set("Content-Type", recorded.Header().Get("Content-Type"))
		_, _ = io.WriteString(w, strings.ReplaceAll(recorded.Body.String(), "-sha1-in-want", "-none-in-want"))
	})
	fetched, err := fetch(t, Remote{URL: address + "/repository.git"}, feature)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(changedContent(g, fetched)).To(Equal(theChange))
}

func TestDeepensToTheTrueMergeBase(t *testing.T) {
	g := NewWithT(t)
	r, start, _ := twoBranches(t)
	r.Git("checkout", "--quiet", "main")
	commitMany(r, "merged", 1)
	merged := r.Git("rev-parse", "HEAD")
	r.Git("checkout", "--quiet", feature.Head)
	r.Git("merge", "--quiet", "--no-edit", "main")
	commitMany(r, "feature", 5)
	// Both tips get a short path to the first commit, so shallow history offers a wrong merge base.
	for _, branch := range []string{"main", feature.Head} {
		r.Git("update-ref", "refs/heads/"+branch, r.Git("commit-tree", "-p", branch, "-p", start, "-m", "Shortcut", branch+"^{tree}"))
	}
	fetched, err := fetch(t, Remote{URL: r.Serve(gittest.Options{}).URL}, feature)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fetched.Commits.MergeBase).To(Equal(merged))
}

func TestWaitsForARefThatLags(t *testing.T) {
	g := NewWithT(t)
	r, _, head := twoBranches(t)
	backend := r.Handler(gittest.Options{})
	var fetches atomic.Int32
	address := serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet && fetches.Add(1) == 2 {
			r.Git("update-ref", "refs/pull/1/head", head)
		}
		backend.ServeHTTP(w, request)
	})
	fetched, err := fetch(t, Remote{URL: address + "/repository.git"}, Refs{Base: "main", Head: "refs/pull/1/head"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fetched.Commits.Head).To(Equal(head))
}

// proxy tunnels to one address, whichever is asked for, and counts its tunnels.
func proxy(t *testing.T, target string) (address string, tunnels *atomic.Int32) {
	t.Helper()
	tunnels = &atomic.Int32{}
	return serve(t, func(w http.ResponseWriter, request *http.Request) {
		far, err := (&net.Dialer{}).DialContext(request.Context(), "tcp", target)
		if err != nil || request.Method != http.MethodConnect {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		tunnels.Add(1)
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}), tunnels
}

func TestFetchesThroughAProxy(t *testing.T) {
	g := NewWithT(t)
	r, _, _ := twoBranches(t)
	server := r.Serve(gittest.Options{TLS: true})
	target, _ := url.Parse(server.URL)
	address, tunnels := proxy(t, target.Host)
	fetched, err := fetch(t, Remote{URL: server.URL, CABundle: server.CABundle, Proxy: address}, feature)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(changedContent(g, fetched)).To(Equal(theChange))
	g.Expect(tunnels.Load()).To(BeNumerically(">", 0))
}

func TestACredentialFollowsNoRedirect(t *testing.T) {
	g := NewWithT(t)
	var reached atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	address := serve(t, func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, elsewhere+request.URL.RequestURI(), http.StatusMovedPermanently)
	})
	_, err := fetch(t, Remote{URL: address + "/repository", Credentials: Credentials{Password: "private"}}, feature)
	g.Expect(err).To(failsWith(review.RepositoryUnreachable, "redirects elsewhere"))
	g.Expect(reached.Load()).To(BeFalse())
}

func TestFindsTheRepositoryBehindAProjectPage(t *testing.T) {
	g := NewWithT(t)
	r, _, _ := twoBranches(t)
	mux := http.NewServeMux()
	mux.Handle("/repository.git/", r.Handler(gittest.Options{Username: "x-access-token", Password: "private"}))
	mux.Handle("/", http.RedirectHandler("/repository.git/info/refs?service=git-upload-pack", http.StatusMovedPermanently))
	fetched, err := fetch(t, Remote{URL: serve(t, mux.ServeHTTP) + "/repository", Credentials: Credentials{Password: "private"}}, feature)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(changedContent(g, fetched)).To(Equal(theChange))
}

func TestAFailedFetchNamesItsCause(t *testing.T) {
	r, _, _ := twoBranches(t)
	r.Git("branch", "unrelated", r.Git("commit-tree", "-m", "Other", "HEAD^{tree}"))
	r.Branch("far")
	commitMany(r, "far", 33)
	const password = "not-to-be-shown"
	open, private := r.Serve(gittest.Options{}).URL, r.Serve(gittest.Options{Username: "bot", Password: "right"}).URL
	closed := httptest.NewServer(nil)
	closed.Close()
	echo := serve(t, func(w http.ResponseWriter, request *http.Request) {
		http.Error(w, request.Header.Get("Authorization"), http.StatusInternalServerError)
	})
	absent := strings.Repeat("1", sha1Digits)
	for name, c := range map[string]struct {
		remote Remote
		refs   Refs
		reason review.Reason
		says   string
	}{
		"no such base":        {Remote{URL: open}, Refs{Base: "mian", Head: "far"}, review.RefNotFound, `base "mian"`},
		"no such head":        {Remote{URL: open}, Refs{Base: "main", Head: "main2"}, review.RefNotFound, `head "main2"`},
		"no such commit":      {Remote{URL: open}, Refs{Base: "main", Head: absent}, review.RefNotFound, `head "` + absent},
		"none on an old host": {Remote{URL: r.Serve(gittest.Options{Legacy: true}).URL}, Refs{Base: absent, Head: "main"}, review.RefNotFound, `base "` + absent},
		"an option as a ref":  {Remote{URL: open}, Refs{Base: "main", Head: "--upload-pack=x"}, review.RefNotFound, "cannot be fetched"},
		"a revision":          {Remote{URL: open}, Refs{Base: "main~1", Head: "main"}, review.RefNotFound, "cannot be fetched"},
		"unrelated histories": {Remote{URL: open}, Refs{Base: "main", Head: "unrelated"}, review.NoMergeBase, "share no history"},
		"too far apart":       {Remote{URL: open}, Refs{Base: "main", Head: "far"}, review.NoMergeBase, "last 32 commits"},
		"no credential":       {Remote{URL: private}, feature, review.CredentialRefused, "wants a credential"},
		"a wrong credential":  {Remote{URL: private, Credentials: Credentials{Password: password}}, feature, review.CredentialRefused, "refused the credential"},
		"a password in a URL": {Remote{URL: strings.Replace(open, "//", "//bot:"+password+"@", 1)}, feature, review.CredentialRefused, "move it to a Secret"},
		"an echoed token":     {Remote{URL: echo, Credentials: Credentials{BearerToken: password}}, feature, review.RepositoryUnreachable, "500"},
		"no such repository":  {Remote{URL: strings.Replace(open, "repository", "other", 1)}, feature, review.RepositoryUnreachable, "no git repository"},
		"nothing listening":   {Remote{URL: closed.URL}, feature, review.RepositoryUnreachable, "cannot reach"},
		"no proxy listening":  {Remote{URL: open, Proxy: strings.Replace(closed.URL, "//", "//bot:"+password+"@", 1)}, feature, review.RepositoryUnreachable, "cannot reach"},
		"an unknown CA":       {Remote{URL: r.Serve(gittest.Options{TLS: true}).URL}, feature, review.RepositoryUnreachable, "set caBundle"},
		"a broken CA":         {Remote{URL: open, CABundle: "none"}, feature, review.RepositoryUnreachable, "no PEM certificate"},
		"a file URL":          {Remote{URL: "file://" + r.Dir}, feature, review.RepositoryUnreachable, "must look like"},
		"a path":              {Remote{URL: r.Dir}, feature, review.RepositoryUnreachable, "must look like"},
		"a remote helper":     {Remote{URL: "ext::true"}, feature, review.RepositoryUnreachable, "must look like"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			workDir := t.TempDir()
			_, err := Fetch(t.Context(), workDir, c.remote, c.refs)
			g.Expect(err).To(failsWith(c.reason, c.says))
			g.Expect(err.Error()).NotTo(ContainSubstring(password))
			g.Expect(os.ReadDir(workDir)).To(BeEmpty())
		})
	}
}
