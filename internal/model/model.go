// Package model is a provider-neutral conversation with a language model. Tasks
// speak it to the gateway, so they link no provider's SDK and hold no key.
package model

import (
	"context"
	"encoding/json"
)

// Client answers requests. It is the gateway itself on a laptop, and a call to
// the manager in a pod.
//
// An error that wraps a *review.Failure is final: the gateway has already
// retried. Its reason is review.ContextOverflow if a smaller request may work.
type Client interface {
	Complete(ctx context.Context, request Request) (Reply, error)
}

// Request is one call of a model.
type Request struct {
	// Model is the model's name in the profile.
	Model string `json:"model"`
	// System is the stable part of the prompt, which providers cache.
	System   string    `json:"system"`
	Messages []Message `json:"messages"`
	// Schema shapes the answer where the server supports it. Not all do, so the
	// prompt describes the shape too, and the caller checks the answer.
	Schema *Schema `json:"schema,omitempty"`
	// Tools are dropped where the server refuses them.
	Tools []Tool `json:"tools,omitempty"`
	// MustAnswer forbids calling the Tools.
	MustAnswer      bool `json:"mustAnswer,omitempty"`
	MaxOutputTokens int  `json:"maxOutputTokens"`
	// Fresh asks the model even if a reply is cached, and replaces that reply.
	Fresh bool `json:"fresh,omitempty"`
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// ToolCalls are those that the assistant made in this turn.
	ToolCalls []ToolCall `json:"toolCalls,omitempty"`
	// ToolCallID names the call that a tool's message answers.
	ToolCallID string `json:"toolCallID,omitempty"`
}

// Schema is a named JSON Schema, in the subset that strict servers accept.
type Schema struct {
	Name       string          `json:"name"`
	Definition json.RawMessage `json:"definition"`
}

// Tool is a function that a model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// ToolCall is a model's call of a tool. Its arguments may not be valid JSON.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Reply is a model's answer. Text leaves out reasoning that the server sends
// apart, but some servers leave it in the text.
type Reply struct {
	Text      string     `json:"text,omitempty"`
	ToolCalls []ToolCall `json:"toolCalls,omitempty"`
	// Truncated is true if the model ran into the output cap.
	Truncated bool `json:"truncated,omitempty"`
	// Cached is true if the reply cache answered.
	Cached bool `json:"cached,omitempty"`
}

// Knowledge is the organisation's MCP servers, narrowed to the tools that a profile
// lists. Like a Client, it is the manager in a pod, so a task holds no credential.
type Knowledge interface {
	Tools(ctx context.Context) ([]Tool, error)
	// Call returns the tool's answer, masked and bounded.
	Call(ctx context.Context, call ToolCall) (string, error)
}
