// Package gittest builds real git repositories for tests, and serves them.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// T is the part of testing.TB that the package needs. GinkgoT has it too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	TempDir() string
}

// Repository is a working tree on the branch main. Any error fails the test.
type Repository struct {
	// Dir is the top of the working tree.
	Dir string
	t   T
}

// New makes a repository with no commits. The flags go to `git init`.
func New(t T, flags ...string) *Repository {
	t.Helper()
	r := &Repository{Dir: t.TempDir(), t: t}
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, flags...)...)
	return r
}

// Write puts a file in the working tree.
func (r *Repository) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	r.must(os.MkdirAll(filepath.Dir(path), 0o750))
	r.must(os.WriteFile(path, []byte(content), 0o600))
}

// Remove deletes a file or a directory from the working tree.
func (r *Repository) Remove(path string) {
	r.t.Helper()
	r.must(os.RemoveAll(filepath.Join(r.Dir, path)))
}

// Commit commits the whole working tree and returns the commit's ID.
func (r *Repository) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Branch starts a branch at the current commit and switches to it.
func (r *Repository) Branch(name string) {
	r.t.Helper()
	r.Git("checkout", "--quiet", "-b", name)
}

// Git runs git in the repository and returns its output, trimmed.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...) //nolint:noctx // a test's own repository
	cmd.Dir, cmd.Env, cmd.Stderr = r.Dir, environment(), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (r *Repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

// environment keeps the developer's own configuration out, and fixes the
// author and the time, so that the same steps give the same commits.
func environment() []string {
	env := []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=test", role+"_EMAIL=test@example.invalid", role+"_DATE=2025-01-01T00:00:00Z")
	}
	return env
}
