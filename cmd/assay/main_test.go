package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/gittest"
)

// asCommand makes the test binary act as assay, so that tests meet real exit
// statuses, signals and terminals without a second build.
const asCommand = "ASSAY_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

const (
	soundCart  = "package cart\n\nfunc Total(items []int) (total int) {\n\tfor i := 0; i < len(items); i++ {\n\t\ttotal += items[i]\n\t}\n\treturn total\n}\n"
	brokenCart = "package cart\n\nfunc Total(items []int) (total int) {\n\tfor i := 0; i <= len(items); i++ {\n\t\ttotal += items[i]\n\t}\n\treturn total\n}\n"
)

var offByOne = fakemodel.Rule{When: "i <= len(items)", Report: &fakemodel.Finding{Title: "Off by one"}}

// laptop is a user's machine: a checkout on a branch off main, a model, and an
// environment that holds nothing else.
type laptop struct {
	*WithT
	t          *testing.T
	repo       *gittest.Repository
	model      *fakemodel.Server
	url        string
	cache, tmp string
	env        []string
}

func newLaptop(t *testing.T, config fakemodel.Config) *laptop {
	t.Parallel()
	l := &laptop{WithT: NewWithT(t), t: t, repo: gittest.New(t), model: fakemodel.New(config), tmp: t.TempDir()}
	server := httptest.NewServer(l.model)
	t.Cleanup(server.Close)
	// Whatever is not for the loopback interface ends here.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the command tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	l.url, l.cache = server.URL+"/v1", t.TempDir()
	l.env = []string{
		asCommand + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + l.cache, "TMPDIR=" + l.tmp,
		"HTTPS_PROXY=" + proxy.URL, "HTTP_PROXY=" + proxy.URL,
	}
	l.repo.Write("cart/total.go", soundCart)
	l.repo.Commit("Total a cart")
	l.repo.Branch("feature")
	return l
}

func (l *laptop) commit(path, content string) {
	l.repo.Write(path, content)
	l.repo.Commit("Change " + path)
}

// file writes a file outside the checkout.
func (l *laptop) file(content string) string {
	path := filepath.Join(l.t.TempDir(), "file.yaml")
	l.Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func (l *laptop) profile(spec string) string {
	return l.file("apiVersion: assay.dev/v1alpha1\nkind: ReviewProfile\nmetadata: {name: default}\nspec:\n  " + spec + "\n")
}

// models is a profile's line for the fake model, with more of the entry's fields.
func (l *laptop) models(fields string) string {
	return "models: [{name: main, provider: OpenAI, model: fake, url: '" + l.url + "', " + fields + "}]"
}

func (l *laptop) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	l.Expect(err).NotTo(HaveOccurred())
	command := exec.CommandContext(l.t.Context(), program, args...)
	command.Dir, command.Env = l.repo.Dir, l.env
	return command
}

type outcome struct {
	status         int
	stdout, stderr string
	// Report is set if stdout holds JSON.
	report.Report
}

func (l *laptop) run(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	command := l.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	l.Expect(command.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	o := outcome{status: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
	if bytes.HasPrefix(stdout.Bytes(), []byte("{")) {
		l.Expect(json.Unmarshal(stdout.Bytes(), &o.Report)).To(Succeed())
	}
	return o
}

// check reviews against main, as JSON. A later flag overrides an earlier one.
func (l *laptop) check(args ...string) outcome {
	return l.run(append([]string{"review", "--base", "main", "-o", "json"}, args...)...)
}

// review is check with the fake model.
func (l *laptop) review(args ...string) outcome {
	return l.check(append([]string{"--model", "openai/fake", "--model-url", l.url}, args...)...)
}

func (l *laptop) expectStatus(o outcome, status int) {
	l.t.Helper()
	l.Expect(o.status).To(Equal(status), "%s%s", o.stdout, o.stderr)
}
