package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/test/fakemodel"
)

// gateway times a call through the gateway, with its scan and its cache, beside a bare request of the same text.
func (b *bench) gateway() {
	const calls = 51
	server := httptest.NewServer(fakemodel.New(fakemodel.Config{}))
	defer server.Close()
	ctx, endpoint := context.Background(), model.Endpoint{Name: "main", Provider: model.OpenAI, Model: "fake", URL: server.URL + "/v1"}
	session := gateway.New(must(store.Open(b.home(), 1<<30))).Session("", []model.Endpoint{endpoint}, gateway.NewAccount(gateway.FixedBank(1<<40)))
	source := must(os.ReadFile(filepath.Join(goSource(), "net", "http", "server.go")))
	for _, kilobytes := range []int{4, 96} {
		through, bare := make([]time.Duration, calls), make([]time.Duration, calls)
		for i := range calls {
			messages := []model.Message{{Role: model.RoleUser, Text: fmt.Sprintln(i, string(source[:kilobytes<<10]))}}
			start := time.Now()
			must(session.Complete(ctx, model.Request{Model: endpoint.Name, Messages: messages, MaxOutputTokens: 1024}))
			through[i], start = time.Since(start), time.Now()

			body := must(json.Marshal(map[string]any{"model": endpoint.Model, "messages": []any{map[string]any{"role": "user", "content": messages[0].Text}}}))
			request := must(http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL+"/chat/completions", bytes.NewReader(body)))
			request.Header.Set("Content-Type", "application/json")
			response, err := http.DefaultClient.Do(request)
			must(0, err)
			must(io.Copy(io.Discard, response.Body))
			must(0, response.Body.Close())
			bare[i] = time.Since(start)
		}
		b.row(fmt.Sprintf("a call of %d KiB through the gateway", kilobytes), median(through), "a bare request", median(bare))
	}
}
