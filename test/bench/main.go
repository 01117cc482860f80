// Command bench times `assay review` beside its peers, in one run. `make bench` runs it.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"text/tabwriter"
	"time"

	"assay.dev/assay/test/fakemodel"
)

const runs = 3

type bench struct {
	assay, corpus, large, ocr, gitleaks string
	scratch                             string
	out                                 *tabwriter.Writer
}

func main() {
	var b bench
	flag.StringVar(&b.assay, "assay", "bin/assay", "the `program`")
	flag.StringVar(&b.corpus, "corpus", "", "a `folder` of repositories, each with the branches base and head")
	flag.StringVar(&b.large, "large", "", "such a `repository` with a large change")
	flag.StringVar(&b.ocr, "ocr", "", "open-code-review's `program`")
	flag.StringVar(&b.gitleaks, "gitleaks", "", "the gitleaks `program`")
	only := flag.String("only", "", "run only the measures whose names match this `pattern`")
	flag.Parse()
	b.assay, b.scratch = must(filepath.Abs(b.assay)), must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(b.scratch)
	b.out = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer b.out.Flush()
	fmt.Fprintln(b.out, "MEASURE\tASSAY\tAGAINST\t\tRATIO")
	for _, m := range []struct {
		name string
		run  func()
	}{
		{"corpus", b.pullRequests}, {"large", b.largeChange}, {"secrets", b.secrets}, {"files", b.manyFiles},
		{"repository", b.bigRepository}, {"gateway", b.gateway}, {"actions", b.actions},
	} {
		if regexp.MustCompile(*only).MatchString(m.name) {
			m.run()
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// row leaves out the comparison with a peer that was not given.
func (b *bench) row(measure string, ours time.Duration, against string, theirs time.Duration) {
	const precision = 100 * time.Microsecond
	if theirs == 0 {
		fmt.Fprintf(b.out, "%s\t%s\t\t\t\n", measure, ours.Round(precision))
		return
	}
	fmt.Fprintf(b.out, "%s\t%s\t%s\t%s\t%.2fx\n", measure, ours.Round(precision), against, theirs.Round(precision), ours.Seconds()/theirs.Seconds())
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func medianOf(measure func() time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure()
	}
	return median(times)
}

// command prepares a program with nothing of this environment but PATH.
func command(home string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), args[0], args[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	return cmd
}

// timed runs such a program, which must end with one of the statuses.
func timed(home string, env []string, statuses []int, args ...string) (took time.Duration, peakMiB int64) {
	cmd := command(home, args...)
	var complaint bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), &complaint
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil || !slices.Contains(statuses, cmd.ProcessState.ExitCode()) {
		panic(fmt.Sprintf("%v: %v\n%s", args, err, &complaint))
	}
	return time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
}

func (b *bench) home() string { return must(os.MkdirTemp(b.scratch, "home")) }

var verdicts = []int{0, 3, 4}

// review times one with an empty cache, unless home is used again.
func (b *bench) review(home, dir string, delay time.Duration, flags ...string) (took time.Duration, calls int, peakMiB int64) {
	model := fakemodel.New(fakemodel.Config{Delay: delay})
	server := httptest.NewServer(model)
	defer server.Close()
	args := []string{b.assay, "review", dir, "--base", "base", "--head", "head", "--model", "openai/fake", "--model-url", server.URL + "/v1", "--budget", "100000000", "-o", "json"}
	took, peakMiB = timed(home, nil, verdicts, append(args, flags...)...)
	return took, len(model.Requests()), peakMiB
}

func (b *bench) cold(dir string, delay time.Duration, flags ...string) time.Duration {
	took, _, _ := b.review(b.home(), dir, delay, flags...)
	return took
}

// peer times open-code-review, whose model ends each of its tasks at once. It is 0 without that program.
func (b *bench) peer(dir string, delay time.Duration) time.Duration {
	if b.ocr == "" {
		return 0
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		message := `"content":"[]"`
		if bytes.Contains(must(io.ReadAll(r.Body)), []byte(`"name":"task_done"`)) {
			message = `"tool_calls":[{"id":"1","type":"function","function":{"name":"task_done","arguments":"{\"state\":\"DONE\"}"}}]`
		}
		time.Sleep(delay)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant",%s}}],"usage":{"prompt_tokens":1,"completion_tokens":1}}`, message)
	}))
	defer server.Close()
	env := []string{"OCR_NO_UPDATE=1", "OCR_LLM_URL=" + server.URL + "/v1/chat/completions", "OCR_LLM_TOKEN=x", "OCR_LLM_MODEL=x", "OCR_LLM_PROTOCOL=openai", "OCR_USE_ANTHROPIC=false"}
	took, _ := timed(b.home(), env, []int{0}, b.ocr, "review", "--repo", dir, "--from", "base", "--to", "head", "--format", "json")
	return took
}
