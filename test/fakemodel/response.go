package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// About what OpenAI's tokenizers make of code, and add to each message.
const (
	bytesPerToken    = 4
	tokensPerMessage = 4
)

func tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

func (m message) tokens() int {
	size := len(m.text())
	for _, call := range m.ToolCalls {
		size += len(call.Function.Name) + len(call.Function.Arguments)
	}
	return tokens(size)
}

func (r *chatRequest) promptTokens() int {
	total := 0
	for _, m := range r.Messages {
		total += tokensPerMessage + m.tokens()
	}
	for _, t := range r.Tools {
		total += tokens(len(t.Function.Name) + len(t.Function.Description) + len(t.Function.Parameters))
	}
	if r.ResponseFormat != nil {
		total += tokens(len(r.ResponseFormat.JSONSchema.Schema))
	}
	return total
}

// outputCap is 0 if the request sets none.
func (r *chatRequest) outputCap() int { return *cmp.Or(r.MaxCompletionTokens, r.MaxTokens, new(0)) }

// completion wraps a reply, which it cuts at the output cap.
func (r *chatRequest) completion(reply Reply) map[string]any {
	finish := cmp.Or(reply.FinishReason, "stop")
	if limit := r.outputCap() * bytesPerToken; limit > 0 && len(reply.Text) > limit {
		reply.Text, finish = strings.ToValidUTF8(reply.Text[:limit], ""), "length"
	}
	m := message{Role: "assistant", Content: reply.Text}
	for i, call := range reply.ToolCalls {
		m.ToolCalls = append(m.ToolCalls, wireCall{ID: fmt.Sprintf("call_%d_%d", len(r.Messages), i), Type: "function", Function: call})
		finish = cmp.Or(reply.FinishReason, "tool_calls")
	}
	input := cmp.Or(reply.PromptTokens, r.promptTokens())
	return map[string]any{
		"id": "chatcmpl-fake", "object": "chat.completion", "created": time.Now().Unix(), "model": r.Model,
		"choices": []any{map[string]any{"index": 0, "message": m, "finish_reason": finish}},
		"usage":   map[string]int{"prompt_tokens": input, "completion_tokens": m.tokens(), "total_tokens": input + m.tokens()},
	}
}

func (e *Error) write(w http.ResponseWriter) {
	kind := "invalid_request_error"
	if e.Status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	if e.RetryAfter != "" {
		w.Header().Set("Retry-After", e.RetryAfter)
	}
	writeJSON(w, e.Status, map[string]any{"error": map[string]any{
		"message": cmp.Or(e.Message, http.StatusText(e.Status)), "type": cmp.Or(e.Type, kind), "param": orNull(e.Param), "code": orNull(e.Code),
	}})
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only when the caller has gone
}
