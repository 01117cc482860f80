package program

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"time"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// serveModel puts the gateway on the loopback interface, as the chat completions
// that every SDK speaks. It returns the environment that leads an agent there.
func serveModel(ctx context.Context, client model.Client, usual review.Model) (env []string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	c := &chat{client: client, usual: usual, key: rand.Text()}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", c)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends only by Close
	return []string{"OPENAI_BASE_URL=http://" + listener.Addr().String() + "/v1", "OPENAI_API_KEY=" + c.key}, func() { _ = server.Close() }, nil
}

type chat struct {
	client model.Client
	usual  review.Model
	// key keeps a laptop's other users out. It opens nothing else.
	key string
}

type object = map[string]any

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type chatRequest struct {
	Model    string
	Stream   bool
	Messages []struct {
		Role       string
		Content    chatText
		ToolCalls  []chatCall `json:"tool_calls"`
		ToolCallID string     `json:"tool_call_id"`
	}
	Tools               []struct{ Function model.Tool }
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	ResponseFormat      struct {
		JSONSchema struct {
			Name   string
			Schema json.RawMessage
		} `json:"json_schema"`
	} `json:"response_format"`
}

// chatText is a string, or a list of text parts.
type chatText string

func (t *chatText) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, part := range parts {
		*t += chatText(part.Text)
	}
	return nil
}

func (c *chat) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	status, answer := c.answer(w, request)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the agent has gone
}

func (c *chat) answer(w http.ResponseWriter, request *http.Request) (status int, body object) {
	refusal := func(code review.Reason, message string) object {
		return object{"error": object{"type": "invalid_request_error", "code": code, "message": message}}
	}
	if subtle.ConstantTimeCompare([]byte(request.Header.Get("Authorization")), []byte("Bearer "+c.key)) == 0 {
		return http.StatusUnauthorized, refusal(review.ModelKeyRefused, "send OPENAI_API_KEY as a bearer token")
	}
	var asked chatRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, request.Body, maxOutput)).Decode(&asked); err != nil || asked.Stream || len(asked.Messages) == 0 {
		return http.StatusBadRequest, refusal(review.ModelRefused, "send JSON with messages, and without stream")
	}
	reply, err := c.client.Complete(request.Context(), c.translate(&asked))
	if err != nil {
		// The gateway has retried already, and SDKs do not retry a 400.
		return http.StatusBadRequest, refusal(review.AsFailure(err).Reason, err.Error())
	}
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	if len(reply.ToolCalls) > 0 {
		calls := make([]chatCall, len(reply.ToolCalls))
		for i, call := range reply.ToolCalls {
			calls[i].ID, calls[i].Type, calls[i].Function.Name, calls[i].Function.Arguments = call.ID, "function", call.Name, call.Arguments
		}
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if reply.Truncated {
		finish = "length"
	}
	return http.StatusOK, object{
		"id": "chatcmpl-" + rand.Text(), "object": "chat.completion", "created": time.Now().Unix(), "model": asked.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
	}
}

func (c *chat) translate(asked *chatRequest) model.Request {
	request := model.Request{Model: cmp.Or(asked.Model, c.usual.Name), MaxOutputTokens: cmp.Or(max(asked.MaxCompletionTokens, asked.MaxTokens, 0), c.usual.MaxOutputTokens)}
	if format := asked.ResponseFormat.JSONSchema; format.Schema != nil {
		request.Schema = &model.Schema{Name: format.Name, Definition: format.Schema}
	}
	for _, tool := range asked.Tools {
		request.Tools = append(request.Tools, tool.Function)
	}
	for _, m := range asked.Messages {
		if m.Role == "system" || m.Role == "developer" {
			request.System += string(m.Content) + "\n"
			continue
		}
		message := model.Message{Role: model.Role(m.Role), Text: string(m.Content), ToolCallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, model.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	return request
}
