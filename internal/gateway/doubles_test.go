package gateway

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/tidwall/gjson"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/test/fakemodel"
)

var testKey = "key-" + strings.Repeat("k7", 12)

// server is a model's endpoint. Its script answers the first requests, and a
// strict double of the provider's API the rest.
type server struct {
	*httptest.Server
	endpoint model.Endpoint

	mu      sync.Mutex
	bodies  []string
	headers []http.Header
}

func serve(t *testing.T, provider model.Provider, script ...http.HandlerFunc) *server {
	return serveWith(t, provider, strictDouble(provider), script...)
}

func serveWith(t *testing.T, provider model.Provider, rest http.Handler, script ...http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.mu.Lock()
		n := len(s.bodies)
		s.bodies, s.headers = append(s.bodies, string(body)), append(s.headers, r.Header)
		s.mu.Unlock()
		if n < len(script) {
			script[n](w, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	s.endpoint = model.Endpoint{Name: "main", Model: "m1", Provider: provider, URL: s.URL + "/v1", APIKey: testKey}
	return s
}

func (s *server) sent() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

func (s *server) last(path string) gjson.Result {
	sent := s.sent()
	return gjson.Get(sent[len(sent)-1], path)
}

func strictDouble(provider model.Provider) http.Handler {
	if provider == model.Anthropic {
		return http.HandlerFunc(anthropicDouble)
	}
	return openAIDouble(fakemodel.Config{})
}

func openAIDouble(config fakemodel.Config) http.Handler {
	config.APIKey, config.Models = testKey, []string{"m1", "m2"}
	config.Rules = append(config.Rules, fakemodel.Rule{Reply: &fakemodel.Reply{Text: "fine"}})
	return fakemodel.New(config)
}

func anthropicDouble(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body := gjson.ParseBytes(raw)
	refuse := func(status int, kind, message string) {
		respond(status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message))(w, r)
	}
	switch problem := anthropicProblem(body); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		refuse(http.StatusNotFound, "not_found_error", "Not found")
	case r.Header.Get("X-Api-Key") != testKey:
		refuse(http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
	case !slices.Contains([]string{"2023-06-01", "2026-10-21"}, r.Header.Get("Anthropic-Version")):
		refuse(http.StatusBadRequest, "invalid_request_error", "anthropic-version: header is required")
	case !slices.Contains([]string{"m1", "m2"}, body.Get("model").Str):
		refuse(http.StatusNotFound, "not_found_error", "model: "+body.Get("model").Str)
	case problem != "":
		refuse(http.StatusBadRequest, "invalid_request_error", problem)
	default:
		respond(http.StatusOK, fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"text","text":"fine"}],
			"stop_reason":"end_turn","usage":{"input_tokens":%d,"output_tokens":1}}`, len(raw)/4))(w, r)
	}
}

func anthropicProblem(body gjson.Result) string {
	for field := range body.Map() {
		if !slices.Contains([]string{"model", "max_tokens", "messages", "system", "tools", "tool_choice", "output_config", "temperature"}, field) {
			return field + ": Extra inputs are not permitted"
		}
	}
	if body.Get("max_tokens").Int() < 1 {
		return "max_tokens: Field required"
	}
	if body.Get("tool_choice").Exists() && !body.Get("tools").Exists() {
		return "tool_choice may only be specified while providing tools"
	}
	for _, tool := range body.Get("tools").Array() {
		if tool.Get("input_schema.type").Str != "object" {
			return "input_schema.type: Input should be 'object'"
		}
	}
	awaited := "[]"
	for i, message := range body.Get("messages").Array() {
		if message.Get("role").Str != []string{"user", "assistant"}[i%2] {
			return "messages: roles must alternate"
		}
		if message.Get(`content.#(type=="tool_result")#.tool_use_id`).Raw != awaited {
			return "messages: ids were found without result blocks immediately after"
		}
		awaited = message.Get(`content.#(type=="tool_use")#.id`).Raw
		for _, block := range message.Get("content").Array() {
			switch kind := block.Get("type").Str; {
			case kind == "text" && strings.TrimSpace(block.Get("text").Str) == "",
				kind == "tool_result" && strings.TrimSpace(block.Get("content.0.text").Str) == "":
				return "messages: text content blocks must be non-empty"
			case kind == "tool_use" && (!block.Get("input").IsObject() || strings.ContainsAny(block.Get("id").Str, ".:")):
				return "messages: invalid id or input"
			}
		}
	}
	return ""
}

// respond answers with a body, and pairs of header names and values.
func respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func refuse(status int, message string) http.HandlerFunc {
	return respond(status, fmt.Sprintf(`{"error":{"message":%q}}`, message))
}

// completion is an OpenAI reply with the given usage.
func completion(usage string) http.HandlerFunc {
	return respond(http.StatusOK, `{"choices":[{"finish_reason":"stop","message":{"content":"fine"}}],"usage":`+usage+`}`)
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// gauge wraps a handler to count the requests in flight, and answers 429 above allowed.
type gauge struct {
	next    http.Handler
	allowed int
	mu      sync.Mutex
	now     int
	refused atomic.Int32
}

func (g *gauge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	admitted := g.now < g.allowed
	if admitted {
		g.now++
	}
	g.mu.Unlock()
	if !admitted {
		g.refused.Add(1)
		refuse(http.StatusTooManyRequests, "slow down")(w, r)
		return
	}
	time.Sleep(10 * time.Millisecond)
	g.mu.Lock()
	g.now--
	g.mu.Unlock()
	g.next.ServeHTTP(w, r)
}

func quickGateway(cache *store.Store) *Gateway {
	g := New(cache)
	g.pace.backoff, g.pace.maxBackoff = time.Millisecond, 10*time.Millisecond
	return g
}

func open(g *Gateway, endpoints ...model.Endpoint) *Session {
	return g.Session("team", endpoints, NewAccount(FixedBank(1_000_000)))
}

func question(text string) model.Request {
	return model.Request{Model: "main", System: "Review.", Messages: []model.Message{{Role: model.RoleUser, Text: text}}, MaxOutputTokens: 4000}
}

// fullRequest uses all that a request can hold, with the flaws of a real conversation.
func fullRequest() model.Request {
	request := question("Is it sound?")
	schema := json.RawMessage(`{"type":"object","properties":{"why":{"type":"string"},"outcome":{"type":"string"}},"required":["why","outcome"],"additionalProperties":false}`)
	request.Schema = &model.Schema{Name: "verdict", Definition: schema}
	request.Tools = []model.Tool{{Name: "read", Description: "Reads a file.", Parameters: schema}}
	request.MustAnswer = true
	request.Messages = append(request.Messages,
		model.Message{Role: model.RoleAssistant, ToolCalls: []model.ToolCall{{ID: "read:0", Name: "read", Arguments: `{"why":"a"}`}, {ID: "b", Name: "read", Arguments: `{"wh`}}},
		model.Message{Role: model.RoleTool, ToolCallID: "read:0", Text: "package shop"},
		model.Message{Role: model.RoleTool, ToolCallID: "b"},
		model.Message{Role: model.RoleUser, Text: "Answer now."})
	return request
}

func failWith(reason review.Reason, words string) types.GomegaMatcher {
	return And(HaveOccurred(), WithTransform(review.AsFailure, And(
		HaveField("Reason", reason), HaveField("Message", And(ContainSubstring(words), Not(ContainSubstring(testKey)))))))
}

func eachProvider(t *testing.T, test func(*testing.T, *WithT, model.Provider)) {
	for provider := range providers {
		t.Run(string(provider), func(t *testing.T) { test(t, NewWithT(t), provider) })
	}
}

func errorOf(_ model.Reply, err error) error { return err }
