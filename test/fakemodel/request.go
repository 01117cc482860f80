package fakemodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
)

// chatRequest has the parameters that this server honours or can safely ignore.
// Any other is refused, as OpenAI refuses those that it does not know.
type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	MaxTokens           *int            `json:"max_tokens"`
	MaxCompletionTokens *int            `json:"max_completion_tokens"`
	Temperature         float64         `json:"temperature"`
	ReasoningEffort     string          `json:"reasoning_effort"`
	ResponseFormat      *responseFormat `json:"response_format"`
	Tools               []tool          `json:"tools"`
	ToolChoice          any             `json:"tool_choice"`
	ParallelToolCalls   *bool           `json:"parallel_tool_calls"`
	PromptCacheKey      string          `json:"prompt_cache_key"`
	Store               bool            `json:"store"`
}

type message struct {
	Role       string     `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []wireCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type wireCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function ToolCall `json:"function"`
}

type responseFormat struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Strict      bool            `json:"strict"`
		Schema      json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Strict      bool            `json:"strict"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// text reads content in either of its forms: a string, or a list of parts.
func (m message) text() string {
	text, _ := m.Content.(string)
	parts, _ := m.Content.([]any)
	for _, part := range parts {
		fields, _ := part.(map[string]any)
		piece, _ := fields["text"].(string)
		text += piece
	}
	return text
}

func invalid(param, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Param: param, Message: fmt.Sprintf(format, args...)}
}

func (c *Config) admit(header http.Header, body []byte) (*chatRequest, *Error) {
	chat := &chatRequest{}
	if c.APIKey != "" && header.Get("Authorization") != "Bearer "+c.APIKey {
		return chat, &Error{Status: http.StatusUnauthorized, Code: "invalid_api_key", Message: "Incorrect API key provided."}
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(chat); err != nil {
		return chat, invalid("", "Invalid request body: %v", err)
	}
	return chat, cmp.Or(c.checkModel(chat.Model), c.checkSupport(body), chat.checkParameters(),
		checkMessages(chat.Messages), checkFormat(chat.ResponseFormat), checkTools(chat.Tools), c.checkWindow(chat))
}

func (c *Config) checkModel(model string) *Error {
	switch {
	case model == "":
		return invalid("model", "You must provide a model parameter.")
	case len(c.Models) > 0 && !slices.Contains(c.Models, model):
		return &Error{Status: http.StatusNotFound, Code: "model_not_found", Message: fmt.Sprintf("The model `%s` does not exist.", model)}
	}
	return nil
}

func (c *Config) checkSupport(body []byte) *Error {
	var sent map[string]json.RawMessage
	_ = json.Unmarshal(body, &sent) // it has been decoded once already
	for _, param := range c.Unsupported {
		if sent[param] != nil {
			refusal := invalid(param, "Unsupported parameter: '%s' is not supported with this model.", param)
			refusal.Code = "unsupported_parameter"
			return refusal
		}
	}
	return nil
}

func (c *Config) checkWindow(chat *chatRequest) *Error {
	if needed := chat.promptTokens() + chat.outputCap(); c.ContextTokens > 0 && needed > c.ContextTokens {
		refusal := invalid("messages", "This model's maximum context length is %d tokens. However, you requested %d tokens.", c.ContextTokens, needed)
		refusal.Code = "context_length_exceeded"
		return refusal
	}
	return nil
}

func (r *chatRequest) checkParameters() *Error {
	limit := cmp.Or(r.MaxCompletionTokens, r.MaxTokens)
	switch {
	case r.MaxTokens != nil && r.MaxCompletionTokens != nil:
		return invalid("max_tokens", "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.")
	case limit != nil && *limit < 1:
		return invalid("max_completion_tokens", "The output cap must be at least 1.")
	case r.Temperature < 0 || r.Temperature > 2:
		return invalid("temperature", "'temperature' must be between 0 and 2.")
	case r.Tools == nil && (r.ToolChoice != nil || r.ParallelToolCalls != nil):
		return invalid("tool_choice", "'tool_choice' and 'parallel_tool_calls' are only allowed when 'tools' are specified.")
	}
	return nil
}

// checkMessages demands that each tool call is answered once, straight after it.
func checkMessages(messages []message) *Error {
	if len(messages) == 0 {
		return invalid("messages", "'messages' must not be empty.")
	}
	awaited := map[string]bool{}
	for i, m := range messages {
		param := fmt.Sprintf("messages[%d]", i)
		switch {
		case !slices.Contains([]string{"system", "developer", "user", "assistant", "tool"}, m.Role):
			return invalid(param, "Invalid role %q.", m.Role)
		case m.Content == nil && len(m.ToolCalls) == 0:
			return invalid(param, "Invalid value for 'content': expected a string, got null.")
		case m.Role == "tool" && !awaited[m.ToolCallID]:
			return invalid(param, "A message with role 'tool' must answer a preceding message with 'tool_calls'.")
		case m.Role != "tool" && len(awaited) > 0:
			return unanswered(awaited)
		}
		delete(awaited, m.ToolCallID)
		for _, call := range m.ToolCalls {
			awaited[call.ID] = true
		}
	}
	return unanswered(awaited)
}

func unanswered(calls map[string]bool) *Error {
	if len(calls) == 0 {
		return nil
	}
	return invalid("messages", "These tool_call_ids did not have response messages: %v", slices.Sorted(maps.Keys(calls)))
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func checkFormat(format *responseFormat) *Error {
	switch {
	case format == nil || format.Type == "text" || format.Type == "json_object":
		return nil
	case format.Type != "json_schema" || !validName.MatchString(format.JSONSchema.Name):
		return invalid("response_format", "Invalid type or name in 'response_format'.")
	}
	if err := checkSchema(format.JSONSchema.Schema, format.JSONSchema.Strict); err != nil {
		return invalid("response_format", "Invalid schema for response_format '%s': %v", format.JSONSchema.Name, err)
	}
	return nil
}

func checkTools(tools []tool) *Error {
	if tools != nil && len(tools) == 0 {
		return invalid("tools", "'tools' must not be an empty array.")
	}
	for _, t := range tools {
		if t.Type != "function" || !validName.MatchString(t.Function.Name) {
			return invalid("tools", "Invalid type or name in 'tools'.")
		}
		if err := checkSchema(t.Function.Parameters, t.Function.Strict); err != nil {
			return invalid("tools", "Invalid schema for function '%s': %v", t.Function.Name, err)
		}
	}
	return nil
}
