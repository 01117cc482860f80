package publish_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakeforge"
	"assay.dev/assay/test/gittest"
)

// gitea is real. GitHub and GitLab are strict doubles.
var gitea *harness.Gitea

func TestMain(m *testing.M) {
	// `make test` installs it there.
	tools := must(filepath.Abs("../../.cache/tools/bin"))
	dir := must(os.MkdirTemp("", "gitea"))
	must(0, os.Setenv("PATH", tools+":"+os.Getenv("PATH")))
	gitea = must((&harness.Cluster{HostIP: "127.0.0.1"}).StartGitea(context.Background(), dir))
	defer os.RemoveAll(dir)
	defer gitea.Stop()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stage is pull request 1 on one kind of forge. Its file has 40 lines; the change edits the 10th and the 30th.
type stage struct {
	*WithT
	t          *testing.T
	repository *gittest.Repository
	host       forge.Forge
	// double is nil for Gitea, and hosted for the others.
	double *fakeforge.Forge
	hosted *harness.Repository
	config forge.Config
	// fault may answer a request in the forge's place.
	fault atomic.Pointer[func(w http.ResponseWriter, r *http.Request, forge http.Handler)]
}

func numbered(edits map[int]string) string {
	var text strings.Builder
	for line := 1; line <= 40; line++ {
		text.WriteString(cmp.Or(edits[line], fmt.Sprintf("line_%02d = %[1]d", line)) + "\n")
	}
	return text.String()
}

var theEdits = map[int]string{10: "first = changed", 30: "second = changed"}

func eachForge(t *testing.T, test func(*stage)) {
	for _, kind := range []string{"GitHub", "GitHub App", "GitLab", "Gitea"} {
		t.Run(kind, func(t *testing.T) { test(newStage(t, kind)) })
	}
}

func newStage(t *testing.T, kind string) *stage {
	s := &stage{WithT: NewWithT(t), t: t, repository: gittest.New(t), config: forge.Config{Kind: strings.Fields(kind)[0], Token: fakeforge.Bot}}
	s.repository.Write("shop.py", numbered(nil))
	s.repository.Commit("Start")
	s.repository.Branch("feature")
	s.push(numbered(theEdits))
	var handler http.Handler
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := s.fault.Load(); fault != nil {
			(*fault)(w, r, handler)
		} else {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	switch s.config.Kind {
	case "GitHub":
		s.double, s.config.URL = fakeforge.GitHub(s.repository), front.URL+"/acme/shop.git"
		handler = s.double
	case "GitLab":
		s.double, s.config.URL, s.config.APIURL = fakeforge.GitLab(s.repository), front.URL+"/gitlab/acme/web/tools/shop.git", front.URL+"/gitlab"
		handler = s.double
	default:
		s.hostOnGitea()
		s.config.URL, s.config.APIURL, s.config.Token = s.hosted.CloneURL, front.URL, gitea.Token
		handler = httputil.NewSingleHostReverseProxy(must(url.Parse(gitea.URL)))
	}
	config := s.config
	if kind == "GitHub App" {
		config.Token, config.AppID, config.AppKey = "", "7", appKey()
	}
	s.host = must(forge.New(config))
	return s
}

var appKey = sync.OnceValue(func() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 2048)))}))
})

func (s *stage) hostOnGitea() {
	ctx := s.t.Context()
	s.hosted = must(gitea.CreateRepository(ctx, rand.Text(), harness.Public, harness.Files{"README": ""}))
	s.Expect(s.hosted.Share(ctx)).To(Succeed())
	s.repository.Git("push", "-qf", s.hosted.PushURL(), "main", "feature")
	s.Eventually(func() (int64, error) { return s.hosted.As(harness.Author).OpenPullRequest(ctx, "feature", "Edit") }, harness.Patience, "100ms").Should(BeEquivalentTo(1))
}

func (s *stage) push(content string) {
	s.repository.Write("shop.py", content)
	head := s.repository.Commit("Edit")
	if s.hosted != nil {
		s.repository.Git("push", "-q", s.hosted.PushURL(), "feature")
		s.Eventually(func() (forge.PullRequest, error) { return s.host.PullRequest(s.t.Context(), 1) }, harness.Patience, "100ms").Should(HaveField("HeadSHA", head))
	}
}

func (s *stage) say(user, body string) {
	if s.hosted != nil {
		s.Expect(s.hosted.As(user).Say(s.t.Context(), 1, body)).To(Succeed())
		return
	}
	config := s.config
	config.Token = user
	must(must(forge.New(config)).Post(s.t.Context(), 1, body))
}

// on is a finding about the lines that hold the quote.
func on(quote, title string) review.Claim {
	return review.Claim{Path: "shop.py", Quote: quote, Severity: "Warning", Title: title, Body: "It goes wrong."}
}

// waiting is how a run that found these stands at its verdict gate.
func (s *stage) waiting(claims ...review.Claim) publish.Input {
	settings := review.Settings{SliceTokens: 10_000, Parallelism: 1}
	state := must(local.Review(s.t.Context(), local.Options{
		Dir: s.repository.Dir, Settings: settings, Change: task.Change{Base: "main", Head: "feature", Author: task.Author{Findings: claims}},
	}))
	r := report.New(state.State, "")
	s.Expect(r.Verdict).NotTo(BeEmpty(), "%v", r.Failure)
	for i := range r.Files {
		r.Files[i].State = review.FileReviewed
	}
	return publish.Input{Report: r, Number: 1, Commits: r.Commits, MaxInline: 15, Commands: true, Standing: publish.Standing{Stage: publish.Waiting, Gate: review.GateVerdict}}
}

// publish returns where each finding went, by its title.
func (s *stage) publish(in publish.Input) map[string]string {
	s.t.Helper()
	placements, err := publish.Publish(s.t.Context(), s.host, in)
	s.Expect(err).NotTo(HaveOccurred())
	places := map[string]string{}
	for i := range in.Report.Findings {
		f := &in.Report.Findings[i]
		places[f.Title] = strings.TrimSpace(string(placements[f.ID].Place) + " " + string(placements[f.ID].Reason))
	}
	return places
}

// ours returns the bodies of Assay's comments.
func (s *stage) ours() []string {
	var bodies []string
	for _, comment := range must(s.host.Comments(s.t.Context(), 1)) {
		if comment.Ours {
			bodies = append(bodies, comment.Body)
		}
	}
	return bodies
}

func (s *stage) status(in publish.Input) forge.Status {
	statuses := must(s.host.Statuses(s.t.Context(), in.Commits.Head))
	s.Expect(statuses).To(HaveLen(1))
	return statuses[0]
}

func (s *stage) inject(fault func(w http.ResponseWriter, r *http.Request, forge http.Handler)) {
	s.fault.Store(&fault)
}
