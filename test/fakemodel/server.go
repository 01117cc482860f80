// Package fakemodel is the tests' OpenAI-compatible endpoint. It rejects what
// OpenAI rejects. Unscripted, it finds nothing, accounts for every file, and
// verifies what it is asked to verify.
//
//	fake := fakemodel.New(fakemodel.Config{Rules: []fakemodel.Rule{
//		{When: "i <= len(items)", Report: &fakemodel.Finding{Title: "Off by one"}},
//		{When: "Off by one", Verdict: &fakemodel.Verdict{Outcome: "Refuted", Quote: "if i == len(items) {"}},
//		{When: "slow.go", Hold: "slow"},
//	}})
//	url := httptest.NewServer(fake).URL + "/v1"
package fakemodel

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Config says what a Server accepts and answers. The zero value accepts any
// key, model and size. A script file is a Config in JSON.
type Config struct {
	Rules []Rule `json:"rules,omitempty"`
	// APIKey is the only key, and Models are the only models, that are accepted.
	APIKey string   `json:"apiKey,omitempty"`
	Models []string `json:"models,omitempty"`
	// ContextTokens is the window that a prompt and its output cap must fit.
	ContextTokens int `json:"contextTokens,omitempty"`
	// Unsupported names parameters to refuse, such as temperature or tools.
	Unsupported []string `json:"unsupported,omitempty"`
	// Delay is how long each completion takes.
	Delay time.Duration `json:"-"`
	// Log is sent each Request as a line of JSON.
	Log io.Writer `json:"-"`
}

// Request is a call that the Server received.
type Request struct {
	Task  Task   `json:"task,omitempty"`
	Model string `json:"model,omitempty"`
	// Files are the paths whose diffs a review shows.
	Files []string `json:"files,omitempty"`
	// Prompt is the text of all its messages.
	Prompt string `json:"-"`
	// Body is the request as it was sent.
	Body string `json:"body"`
	// Refused says why the request was invalid, if it was.
	Refused string `json:"refused,omitempty"`
}

// Server serves POST /v1/chat/completions, and POST /release/NAME for tests in
// another process.
type Server struct {
	config Config
	mux    *http.ServeMux

	mu       sync.Mutex
	rules    []scripted
	holds    map[string]chan struct{}
	requests []Request
}

type scripted struct {
	Rule
	uses int
}

// New returns a Server.
func New(config Config) *Server {
	s := &Server{config: config, mux: http.NewServeMux(), holds: map[string]chan struct{}{}}
	s.Add(config.Rules...)
	s.mux.HandleFunc("POST /v1/chat/completions", s.complete)
	s.mux.HandleFunc("POST /release/{name}", func(_ http.ResponseWriter, r *http.Request) { s.Release(r.PathValue("name")) })
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Add appends rules to the script.
func (s *Server) Add(rules ...Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, rule := range rules {
		s.rules = append(s.rules, scripted{Rule: rule})
	}
}

// Release lets go the replies held under a name, now and from now on.
func (s *Server) Release(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hold := s.hold(name)
	select {
	case <-hold:
	default:
		close(hold)
	}
}

// Requests lists the calls so far, held and refused ones included, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	chat, refusal := s.config.admit(r.Header, body)
	if refusal != nil {
		s.record(Request{Model: chat.Model, Body: string(body), Refused: refusal.Message})
		refusal.write(w)
		return
	}
	p := readPrompt(chat.Messages)
	rules, holds := s.match(chat.Model, &p)
	s.record(Request{Task: p.task, Model: chat.Model, Files: p.files, Prompt: p.text, Body: string(body)})
	if !s.wait(r.Context(), holds) {
		return
	}
	if reply, failure := p.answer(rules); failure != nil {
		failure.write(w)
	} else {
		writeJSON(w, http.StatusOK, chat.completion(reply))
	}
}

func (s *Server) record(request Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if s.config.Log != nil {
		_ = json.NewEncoder(s.config.Log).Encode(request) // the log is only an aid
	}
}

// match uses up the rules that apply, and returns them with the holds to await.
func (s *Server) match(model string, p *prompt) (rules []Rule, holds []chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	replaced := false
	for i := range s.rules {
		rule := &s.rules[i]
		spent := rule.Times > 0 && rule.uses == rule.Times
		replaces := rule.Verdict != nil || rule.Reply != nil || rule.Error != nil
		if spent || replaces && replaced || rule.Model != "" && rule.Model != model || !p.matches(&rule.Rule) {
			continue
		}
		rule.uses++
		replaced = replaced || replaces
		rules = append(rules, rule.Rule)
		if rule.Hold != "" {
			holds = append(holds, s.hold(rule.Hold))
		}
	}
	return rules, holds
}

func (s *Server) hold(name string) chan struct{} {
	if s.holds[name] == nil {
		s.holds[name] = make(chan struct{})
	}
	return s.holds[name]
}

// wait reports whether the caller is still there after the holds and the delay.
func (s *Server) wait(ctx context.Context, holds []chan struct{}) bool {
	for _, hold := range holds {
		select {
		case <-hold:
		case <-ctx.Done():
			return false
		}
	}
	select {
	case <-time.After(s.config.Delay):
		return true
	case <-ctx.Done():
		return false
	}
}
