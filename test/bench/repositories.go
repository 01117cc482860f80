package main

import (
	"context"
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
	"time"

	"assay.dev/assay/internal/cli/manifest"
	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/task"
)

// synthetic makes a repository whose head adds that many Go files to so many others.
func (b *bench) synthetic(files, others int) string {
	dir := b.home()
	var stream strings.Builder
	commit := func(branch, from string, first, end int) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter bench <bench@example.invalid> 0 +0000\ndata 0\n%s", branch, from)
		for i := first; i < end; i++ {
			var text strings.Builder
			fmt.Fprintf(&text, "package p%d\n", i/20)
			for k := range 10 {
				fmt.Fprintf(&text, "\nfunc step%d_%d(n int) int {\n\treturn step%d_%d(n + %d)\n}\n", i, k, i/20*20, (k+1)%10, k)
			}
			fmt.Fprintf(&stream, "M 644 inline p%d/f%d.go\ndata %d\n%s\n", i/20, i, len(text.String()), text.String())
		}
	}
	commit("base", "", 0, others)
	commit("head", "from refs/heads/base\n", others, others+files)
	timed(dir, nil, []int{0}, "git", "init", "--bare", "--initial-branch=head", dir)
	load := command(dir, "git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	must(0, load.Run())
	return dir
}

func (b *bench) manyFiles() {
	few := b.synthetic(500, 0)
	many, _, peak := b.review(b.home(), b.synthetic(5000, 0), 0)
	b.row(fmt.Sprintf("5,000 files, at most %d MiB", peak), many, "500 files", medianOf(func() time.Duration { return b.cold(few, 0) }))
}

// bigRepository times what a prepare Job does before slices can start, over HTTP.
func (b *bench) bigRepository() {
	server := httptest.NewServer(&cgi.Handler{
		Path: must(exec.LookPath("git")), Args: []string{"-c", "uploadpack.allowFilter", "-c", "uploadpack.allowAnySHA1InWant", "http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + b.synthetic(3, 40_010), "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	settings, _, err := profile.Resolve(must(manifest.Profile{}.Complete()))
	spec := task.Spec{Settings: must(settings, err), Change: task.Change{URL: server.URL, Base: "base", Head: "head"}}
	prepare := medianOf(func() time.Duration {
		start, change := time.Now(), must(evidence.Fetch(context.Background(), b.home(), evidence.Credentials{}, spec))
		defer change.Close()
		_, _, err := change.Prepare(context.Background())
		return must(time.Since(start), err)
	})
	b.row("prepare of 3 files among 40,000", prepare, "git clone", medianOf(func() time.Duration {
		took, _ := timed(b.home(), nil, []int{0}, "git", "clone", server.URL, b.home())
		return took
	}))
}
