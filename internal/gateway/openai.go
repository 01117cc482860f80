package gateway

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// askOpenAI uses the one service rather than the SDK's client, which would read
// the environment and link every other API.
func askOpenAI(ctx context.Context, c *connection, p prompt) (answer, error) {
	service := openai.NewChatCompletionService(
		option.WithBaseURL(c.address), option.WithAPIKey(c.key), option.WithHTTPClient(c), option.WithMaxRetries(0))
	completion, err := service.New(ctx, openAIParams(c.host, p))
	if err != nil {
		return answer{}, err
	}
	if completion == nil || len(completion.Choices) == 0 {
		return answer{}, noReply()
	}
	choice := completion.Choices[0]
	a := answer{
		reply: model.Reply{Text: choice.Message.Content, Truncated: choice.FinishReason == "length"},
		usage: openAIUsage(completion.Usage),
	}
	for i, call := range choice.Message.ToolCalls {
		// Gemini may send no ID, yet demands one with the result.
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(p.Messages), i))
		a.reply.ToolCalls = append(a.reply.ToolCalls, model.ToolCall{ID: id, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	switch {
	case choice.Message.Refusal != "" || strings.HasPrefix(choice.FinishReason, "content_filter"):
		a.fault = refusal(cmp.Or(choice.Message.Refusal, choice.FinishReason))
	case choice.FinishReason == "error":
		a.fault = noReply()
	}
	return a, nil
}

func openAIUsage(usage openai.CompletionUsage) review.Usage {
	return review.Usage{
		InputTokens:       usage.PromptTokens,
		CachedInputTokens: usage.PromptTokensDetails.CachedTokens,
		// Some servers count reasoning only in the total.
		OutputTokens: max(usage.CompletionTokens, usage.TotalTokens-usage.PromptTokens),
	}
}

func openAIParams(host string, p prompt) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: p.Model, Messages: openAIMessages(p), ReasoningEffort: shared.ReasoningEffort(p.effort)}
	// Others get the older field first: a server that dislikes it says so, but Ollama
	// ignores the newer one in silence, and Gemini refuses both together.
	newer := host == "api.openai.com" || strings.HasSuffix(host, ".api.openai.com") || strings.HasSuffix(host, ".openai.azure.com")
	if newer == (p.quirks&otherCapField == 0) {
		params.MaxCompletionTokens = openai.Int(int64(p.MaxOutputTokens))
	} else {
		params.MaxTokens = openai.Int(int64(p.MaxOutputTokens))
	}
	if p.temperature != nil {
		params.Temperature = openai.Float(*p.temperature)
	}
	if p.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: p.Schema.Name, Strict: openai.Bool(true), Schema: p.Schema.Definition},
		}
	}
	for _, tool := range p.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: members(tool.Parameters),
		}))
	}
	if p.MustAnswer && len(p.Tools) > 0 {
		params.ToolChoice.OfAuto = openai.String("none")
	}
	return params
}

func openAIMessages(p prompt) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	if p.System != "" {
		messages = append(messages, openai.SystemMessage(p.System))
	}
	for _, message := range p.Messages {
		switch message.Role {
		case model.RoleAssistant:
			messages = append(messages, openAIAssistant(message))
		case model.RoleTool:
			messages = append(messages, openai.ToolMessage(message.Text, message.ToolCallID))
		default:
			messages = append(messages, openai.UserMessage(message.Text))
		}
	}
	return messages
}

func openAIAssistant(message model.Message) openai.ChatCompletionMessageParamUnion {
	var assistant openai.ChatCompletionAssistantMessageParam
	if message.Text != "" || len(message.ToolCalls) == 0 {
		assistant.Content.OfString = openai.String(message.Text)
	}
	for _, call := range message.ToolCalls {
		assistant.ToolCalls = append(assistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       call.ID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(arguments(call))},
			},
		})
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}
