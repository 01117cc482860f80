package gateway

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// askAnthropic uses the one service rather than the SDK's client, which would read
// the environment and its configuration files, and link every other API.
func askAnthropic(ctx context.Context, c *connection, p prompt) (answer, error) {
	options := []option.RequestOption{
		option.WithBaseURL(c.address), option.WithHTTPClient(c), option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
		// Without a timeout of its own, the SDK refuses a high output cap. That of ctx comes first.
		option.WithRequestTimeout(defaultPace.timeout),
	}
	if c.key != "" {
		// The SDK sends a bearer token; compatible servers read x-api-key.
		options = append(options, option.WithAPIKey(c.key), option.WithHeader("X-Api-Key", c.key))
	}
	if p.temperature != nil {
		options = append(options, option.WithJSONSet("temperature", *p.temperature)) // only older models take it, so the SDK has no field
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, anthropicParams(p))
	if err != nil {
		return answer{}, err
	}
	if message == nil || message.StopReason == "" {
		return answer{}, noReply()
	}
	return anthropicAnswer(message), nil
}

func anthropicAnswer(message *anthropic.Message) answer {
	usage := message.Usage
	a := answer{usage: review.Usage{
		InputTokens:       usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
		CachedInputTokens: usage.CacheReadInputTokens,
		OutputTokens:      usage.OutputTokens,
	}}
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			a.reply.Text += block.Text
		case "tool_use":
			a.reply.ToolCalls = append(a.reply.ToolCalls, model.ToolCall{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	switch message.StopReason {
	case "max_tokens":
		a.reply.Truncated = true
	case "refusal":
		a.fault = refusal("")
	case "model_context_window_exceeded":
		a.fault = &fault{reason: review.ContextOverflow, what: "filled its window before it finished", advice: setWindow}
	}
	return a
}

func anthropicParams(p prompt) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{Model: p.Model, MaxTokens: int64(p.MaxOutputTokens), Messages: anthropicMessages(p.Messages)}
	if p.System != "" {
		// The tools come before it in the prompt, so they are cached with it.
		params.System = []anthropic.TextBlockParam{{Text: p.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}}
	}
	params.OutputConfig.Effort = anthropic.OutputConfigEffort(p.effort)
	if p.effort == "none" || p.effort == "minimal" {
		params.OutputConfig.Effort = anthropic.OutputConfigEffortLow // the least there is
	}
	if p.Schema != nil {
		params.OutputConfig.Format.Schema = members(p.Schema.Definition)
	}
	for _, tool := range p.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Parameters),
		}})
	}
	if p.MustAnswer && len(p.Tools) > 0 {
		params.ToolChoice.OfNone = new(anthropic.NewToolChoiceNoneParam())
	}
	return params
}

// anthropicMessages joins turns of one role, since the results of one turn's tool
// calls must come in one message.
func anthropicMessages(messages []model.Message) []anthropic.MessageParam {
	var turns []anthropic.MessageParam
	var blocks []anthropic.ContentBlockParamUnion
	for i, message := range messages {
		blocks = append(blocks, anthropicBlocks(message)...)
		assistant := message.Role == model.RoleAssistant
		if i+1 < len(messages) && assistant == (messages[i+1].Role == model.RoleAssistant) {
			continue
		}
		if assistant {
			turns = append(turns, anthropic.NewAssistantMessage(blocks...))
		} else {
			turns = append(turns, anthropic.NewUserMessage(blocks...))
		}
		blocks = nil
	}
	return turns
}

// foreignInID matches what another provider's ID of a call may hold, after a fallback.
var foreignInID = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

func anthropicBlocks(message model.Message) []anthropic.ContentBlockParamUnion {
	const empty = "(empty)" // the API refuses a blank text
	text := message.Text
	if strings.TrimSpace(text) == "" {
		text = ""
	}
	if message.Role == model.RoleTool {
		return []anthropic.ContentBlockParamUnion{anthropic.NewToolResultBlock(foreignInID.ReplaceAllString(message.ToolCallID, "_"), cmp.Or(text, empty), false)}
	}
	var blocks []anthropic.ContentBlockParamUnion
	if text != "" || len(message.ToolCalls) == 0 {
		blocks = append(blocks, anthropic.NewTextBlock(cmp.Or(text, empty)))
	}
	for _, call := range message.ToolCalls {
		blocks = append(blocks, anthropic.NewToolUseBlock(foreignInID.ReplaceAllString(call.ID, "_"), arguments(call), call.Name))
	}
	return blocks
}
