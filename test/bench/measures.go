package main

import (
	"context"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/test/fakemodel"
)

const (
	slowCall = 2 * time.Second
	workers  = 8
	ocr      = "open-code-review"
)

func (b *bench) pullRequests() {
	if b.corpus == "" {
		return
	}
	var ours, theirs, slow, theirsSlow, repeats []time.Duration
	dirs := must(filepath.Glob(filepath.Join(b.corpus, "*")))
	for _, dir := range dirs {
		ours = append(ours, medianOf(func() time.Duration { return b.cold(dir, 0) }))
		theirs = append(theirs, medianOf(func() time.Duration { return b.peer(dir, 0) }))
		repeats = append(repeats, b.repeat(dir))
	}
	// These mostly wait, so a few run at once, each starting when the last one's own work is over.
	slow, theirsSlow = make([]time.Duration, len(dirs)), make([]time.Duration, len(dirs))
	var waiting sync.WaitGroup
	for i, dir := range dirs {
		waiting.Go(func() { slow[i] = b.cold(dir, slowCall) })
		time.Sleep(2 * ours[i])
		waiting.Go(func() { theirsSlow[i] = b.peer(dir, slowCall) })
		time.Sleep(2 * theirs[i])
	}
	waiting.Wait()
	b.row("median pull request, instant model", median(ours), ocr, median(theirs))
	b.row("median pull request, 2 s a call", median(slow), ocr, median(theirsSlow))
	b.row("the same", median(slow), "one call", slowCall)
	b.row("median pull request, repeated", median(repeats), "", 0)
}

func (b *bench) repeat(dir string) time.Duration {
	model := fakemodel.New(fakemodel.Config{})
	server := httptest.NewServer(model)
	defer server.Close()
	home := b.home()
	again := func() time.Duration {
		took, _, _ := b.review(home, dir, 0, "--model-url", server.URL+"/v1")
		return took
	}
	again()
	calls, took := len(model.Requests()), medianOf(again)
	if len(model.Requests()) != calls {
		panic("a repeated review of " + dir + " called the model")
	}
	return took
}

func (b *bench) largeChange() {
	if b.large == "" {
		return
	}
	b.row("large change, instant model", medianOf(func() time.Duration { return b.cold(b.large, 0) }), ocr, medianOf(func() time.Duration { return b.peer(b.large, 0) }))
	b.row("large change, repeated", b.repeat(b.large), "", 0)
	one := filepath.Join(b.scratch, "one.yaml")
	must(0, os.WriteFile(one, []byte("apiVersion: assay.dev/v1alpha1\nkind: ReviewProfile\nmetadata: {name: one}\nspec: {slices: {parallelism: 1}}\n"), 0o600))
	eight, calls, _ := b.review(b.home(), b.large, slowCall)
	b.row(fmt.Sprintf("large change, 2 s a call, %d calls", calls), eight, "one worker", b.cold(b.large, slowCall, "--profile", one))
	b.row("the same", eight, ocr, b.peer(b.large, slowCall))
	b.row("a worker's time in calls", time.Duration(calls)*slowCall/workers, "the whole review", eight)
}

// secrets scans Go's own source, which is at hand wherever this runs.
func (b *bench) secrets() {
	const size = 20 << 20

	dir, total := b.home(), 0
	var texts []string
	must(0, filepath.WalkDir(goSource(), func(path string, _ fs.DirEntry, err error) error {
		if total < size && strings.HasSuffix(path, ".go") {
			content := must(os.ReadFile(path))
			texts, total = append(texts, string(content)), total+len(content)
			return os.WriteFile(filepath.Join(dir, fmt.Sprint(len(texts), ".go")), content, 0o600)
		}
		return err
	}))
	ours := medianOf(func() time.Duration {
		start, scanner := time.Now(), must(secrets.New(secrets.Options{}))
		var scans errgroup.Group
		scans.SetLimit(runtime.GOMAXPROCS(0))
		for i := range texts {
			scans.Go(func() error {
				name := fmt.Sprint(i+1, ".go")
				content, err := os.ReadFile(filepath.Join(dir, name))
				scanner.Scan(name, string(content))
				return err
			})
		}
		must(0, scans.Wait())
		return time.Since(start)
	})
	var theirs time.Duration
	if b.gitleaks != "" {
		theirs = medianOf(func() time.Duration {
			took, _ := timed(b.home(), nil, []int{0, 1}, b.gitleaks, "dir", dir)
			return took
		})
	}
	b.row("secret scan of 20 MB", ours, "gitleaks", theirs)
}

func goSource() string {
	return filepath.Join(strings.TrimSpace(string(must(exec.CommandContext(context.Background(), "go", "env", "GOROOT").Output()))), "src")
}
