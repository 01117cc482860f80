package fakemodel

import (
	"encoding/json"
	"fmt"
	"io"
)

// Task says what a prompt asks for.
type Task string

// The tasks. A prompt that is not one of Assay's counts as a review of no files.
const (
	Review Task = "review"
	Verify Task = "verify"
	Group  Task = "group"
	// Spec and Alerts are reviews that only a rule with that Task reports in.
	Spec    Task = "spec"
	Alerts  Task = "alerts"
	Merge   Task = "merge"
	Explain Task = "explain"
)

// Rule scripts the answer to the requests that it matches. Every matching Hold
// and Report applies; of the other actions, the first to match does.
//
// Rules without Times keep no state, so tests that plant different texts can
// share a server, in any order.
type Rule struct {
	// When is text that the request must show: for a Report, in a line of the
	// diff; for a Verdict, in the finding's title; otherwise anywhere in its
	// messages. Empty text matches every request.
	When string `json:"when,omitempty"`
	// Task and Model narrow the rule to one kind of prompt and one model.
	Task  Task   `json:"task,omitempty"`
	Model string `json:"model,omitempty"`
	// Times is how often the rule applies. 0 means always.
	Times int `json:"times,omitempty"`

	// Hold delays the reply until this name is released.
	Hold string `json:"hold,omitempty"`
	// Report adds a finding to a review, once for each file that shows When.
	Report *Finding `json:"report,omitempty"`
	// Fields are added to the answer of a review or a merge. A merge says by itself that
	// findings with the same title are duplicates.
	Fields map[string]any `json:"fields,omitempty"`
	// Verdict answers the verifier.
	Verdict *Verdict `json:"verdict,omitempty"`
	// Reply is sent as it is, in place of the answer.
	Reply *Reply `json:"reply,omitempty"`
	// Error is sent in place of a completion.
	Error *Error `json:"error,omitempty"`
}

// Finding is what a model reports. Only Title is needed: by default it is a
// Warning about Correctness that quotes the line showing the rule's When.
type Finding struct {
	Path        string  `json:"path"`
	Line        int     `json:"line"`
	Quote       string  `json:"quote"`
	Title       string  `json:"title"`
	Body        string  `json:"body"`
	Severity    string  `json:"severity"`
	Category    string  `json:"category"`
	Replacement *string `json:"replacement"`
	Trigger     string  `json:"trigger"`
	Basis       string  `json:"basis,omitempty"`
	Type        string  `json:"type,omitempty"`
	SpecPath    string  `json:"spec_path,omitempty"`
	SpecQuote   string  `json:"spec_quote,omitempty"`
}

// Verdict is what a verifier answers. Outcome is Verified, Refuted or
// Unverifiable. A refutation needs a Quote; Path defaults to the finding's.
type Verdict struct {
	Reason  string `json:"reason"`
	Path    string `json:"path"`
	Quote   string `json:"quote"`
	Outcome string `json:"outcome"`
}

// Reply is a raw completion.
type Reply struct {
	Text      string     `json:"text,omitempty"`
	ToolCalls []ToolCall `json:"toolCalls,omitempty"`
	// FinishReason defaults to "stop", or "tool_calls" if there are any.
	FinishReason string `json:"finishReason,omitempty"`
	// PromptTokens, if set, is reported in place of the true count.
	PromptTokens int `json:"promptTokens,omitempty"`
}

// ToolCall calls a tool with arguments that need not be valid JSON.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Error is an HTTP error in OpenAI's form.
type Error struct {
	Status  int    `json:"status"`
	Message string `json:"message,omitempty"`
	// Type defaults to invalid_request_error, or server_error from status 500.
	Type  string `json:"type,omitempty"`
	Code  string `json:"code,omitempty"`
	Param string `json:"param,omitempty"`
	// RetryAfter is sent as the Retry-After header.
	RetryAfter string `json:"retryAfter,omitempty"`
}

// ReadScript reads a Config from JSON.
func ReadScript(r io.Reader) (Config, error) {
	var config Config
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&config); err != nil {
		return Config{}, fmt.Errorf("reading the script: %w", err)
	}
	return config, nil
}
