//go:build model

// Package model_test has a real model review a change: `make test-model`.
package model_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/tidwall/gjson"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/gittest"
)

const cart = `package cart

func Total(items []int) (total int) {
	for i := 0; i < len(items); i++ {
		total += items[i]
	}
	return total
}
`

// A small model may well miss the bug, so that is logged and not demanded. What
// must hold is that it takes the requests, and gives answers that pass the gate.
func TestARealModelReviewsAPlantedBug(t *testing.T) {
	g, repository := NewWithT(t), gittest.New(t)
	repository.Write("cart.go", cart)
	repository.Commit("Add a cart")
	repository.Write("cart.go", strings.Replace(cart, "i < len", "i <= len", 1))

	assay := exec.CommandContext(t.Context(), "../../bin/assay", "review", repository.Dir, "--base", "HEAD",
		"--profile", "profile.yaml", "--model-url", logReplies(t, serve(t))+"/v1", "--no-cache", "-o", "json")
	assay.Env, assay.Stderr = []string{"PATH=" + os.Getenv("PATH")}, t.Output()
	out, err := assay.Output()
	t.Logf("%s", out)
	var result report.Report
	g.Expect(json.Unmarshal(out, &result)).To(Succeed(), "assay: %v", err)
	g.Expect(result.Files).To(ConsistOf(HaveField("State", BeEquivalentTo("Reviewed"))))
	g.Expect(result.Verdict).To(BeElementOf(review.MergeReady, review.NeedsHuman))
	g.Expect(result.Usage.OutputTokens).To(BeNumerically(">", 0))
	t.Logf("A finding stands on the planted line: %t", gjson.GetBytes(out, "findings.#(startLine==4)").Exists())
}

func modelFile(t *testing.T) string {
	if file := os.Getenv("MODEL_FILE"); file != "" {
		return file
	}
	fetch := exec.CommandContext(t.Context(), "./fetch.sh")
	fetch.Stderr = t.Output()
	file, err := fetch.Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(file))
}

var listening = regexp.MustCompile(`server is listening on (http://\S+)\n`)

// serve starts llama.cpp's server on a free port, until the test ends.
func serve(t *testing.T) *url.URL {
	g, log := NewWithT(t), gbytes.NewBuffer()
	server := exec.CommandContext(t.Context(), "nice", "-n", "5", "../../.cache/tools/bin/llama-server",
		"--model", modelFile(t), "--host", "127.0.0.1", "--port", "0", "--ctx-size", "8192", "--parallel", "1")
	server.Env, server.Stdout, server.Stderr = []string{}, log, log
	g.Expect(server.Start()).To(Succeed())
	ended := make(chan error)
	go func() { ended <- server.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	g.Eventually(func() string {
		g.Expect(ended).NotTo(Receive(), "%s", log.Contents())
		return string(log.Contents())
	}, "10m", "100ms").Should(MatchRegexp(listening.String()))
	address, err := url.Parse(string(listening.FindSubmatch(log.Contents())[1]))
	g.Expect(err).NotTo(HaveOccurred())
	return address
}

// logReplies shows what the model really says, which is how prompts get better.
func logReplies(t *testing.T, server *url.URL) string {
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ModifyResponse = func(response *http.Response) error {
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		response.Body = io.NopCloser(bytes.NewReader(body))
		t.Logf("%s\n%s", gjson.GetBytes(body, "[choices.0.finish_reason,usage,error]"), gjson.GetBytes(body, "choices.0.message.content"))
		return err
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.URL
}
