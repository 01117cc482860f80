package reviewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

const (
	// minOutputTokens is the least that an output cap is lowered to, to fit a window.
	minOutputTokens = 1024
	// maxUnusableReply is how much of an unusable reply stays in the history.
	maxUnusableReply = 1000
)

// errCutShort is a reply that is truncated or empty even with a raised cap.
var errCutShort = review.Fail(review.IncompleteAnswer,
	"the model's answer was empty or cut off; raise the model's maxOutputTokens or lower its reasoningEffort")

var errUnusable = review.Fail(review.UnusableAnswer,
	"the model did not answer with the JSON that it was asked for, even when asked again; use a more capable model")

// A conversation is one fresh context with a model in some role. It runs the
// model's tools, and hands back only answers that are whole and well formed.
type conversation struct {
	client  model.Client
	request model.Request
	key     string
	window  int
	tools   *toolbox
	// steps is how many rounds of tool calls are left.
	steps int
	// The cap is raised once, and the model is once asked for the right format.
	raised, reformatted bool
	// cached is true once the reply cache has answered.
	cached bool
}

func newConversation(client model.Client, m review.Model, r role) conversation {
	return conversation{
		client: client, key: r.key, window: m.ContextTokens,
		request: model.Request{Model: m.Name, System: r.system, Schema: r.schema, MaxOutputTokens: m.MaxOutputTokens},
	}
}

// offer lets the model use tools for that many rounds.
func (c *conversation) offer(tools *toolbox, steps int) {
	if steps > 0 {
		c.tools, c.steps, c.request.Tools = tools, steps, slices.Concat(toolDefinitions, tools.library.definitions())
	}
}

// hold runs talk on a copy of a new conversation. If bad answers end it and
// one came from the cache, it starts again past the cache, or they would be
// replayed in every later run.
func hold[T any](start conversation, talk func(*conversation) (T, error)) (T, error) {
	first := start
	result, err := talk(&first)
	if !first.cached || !failedFor(err, review.UnusableAnswer, review.IncompleteAnswer) {
		return result, err
	}
	start.request.Fresh = true
	fresh, freshErr := talk(&start)
	if isFailure(freshErr) {
		return result, err
	}
	return fresh, freshErr
}

// ask sends a message and returns an answer whose key field is valid.
func (c *conversation) ask(ctx context.Context, message string, valid func(field any) bool) (answer, error) {
	for {
		c.add(model.Message{Role: model.RoleUser, Text: message})
		reply, err := c.reply(ctx)
		if err != nil {
			return nil, err
		}
		if found := findAnswer(reply, c.key, c.shown()); valid(found[c.key]) {
			c.add(model.Message{Role: model.RoleAssistant, Text: literal(found)})
			return found, nil
		}
		if c.reformatted {
			return nil, errUnusable
		}
		c.add(model.Message{Role: model.RoleAssistant, Text: cmp.Or(review.Clip(reply, maxUnusableReply), "(no answer)")})
		c.reformatted, message = true, reformatPrompt
	}
}

// reply returns the model's text once it has finished with its tools.
func (c *conversation) reply(ctx context.Context) (string, error) {
	for {
		reply, err := c.complete(ctx)
		if err != nil || len(reply.ToolCalls) == 0 || c.steps == 0 {
			return strings.TrimSpace(reply.Text), err
		}
		c.steps--
		c.request.MustAnswer = c.steps == 0
		c.runTools(ctx, reply)
	}
}

// complete gets one whole reply, moving the output cap if that may help.
func (c *conversation) complete(ctx context.Context) (model.Reply, error) {
	reply, err := c.call(ctx)
	// The question fitted, so make room for what has been said since.
	for failedFor(err, review.ContextOverflow) && len(c.request.Messages) > 1 && c.request.MaxOutputTokens > minOutputTokens {
		c.request.MaxOutputTokens = lowered(c.request.MaxOutputTokens)
		reply, err = c.call(ctx)
	}
	if !errors.Is(err, errCutShort) || !c.raiseCap() {
		return reply, err
	}
	// The higher cap may be more than the window, the model or the budget allows.
	if reply, err = c.call(ctx); failedFor(err, review.ContextOverflow, review.ModelRefused, review.BudgetExhausted) {
		return reply, errCutShort
	}
	return reply, err
}

func (c *conversation) call(ctx context.Context) (model.Reply, error) {
	reply, err := c.client.Complete(ctx, c.request)
	c.cached = c.cached || reply.Cached
	if err == nil && (reply.Truncated || strings.TrimSpace(reply.Text) == "" && len(reply.ToolCalls) == 0) {
		return model.Reply{}, errCutShort
	}
	return reply, err
}

func lowered(outputTokens int) int { return max(outputTokens/2, minOutputTokens) }

func (c *conversation) raiseCap() bool {
	raised := 2 * c.request.MaxOutputTokens
	if c.window > 0 {
		raised = min(raised, c.window-c.promptTokens())
	}
	if c.raised || raised <= c.request.MaxOutputTokens {
		return false
	}
	c.raised, c.request.MaxOutputTokens = true, raised
	return true
}

func (c *conversation) promptTokens() int {
	size := len(c.request.System)
	for _, message := range c.request.Messages {
		size += len(message.Text)
	}
	return review.EstimateTokens(size)
}

func (c *conversation) runTools(ctx context.Context, reply model.Reply) {
	calls := slices.Clone(reply.ToolCalls)
	for i := range calls {
		// Some servers give calls no ID, yet demand one on each result.
		calls[i].ID = cmp.Or(calls[i].ID, fmt.Sprintf("call_%d_%d", len(c.request.Messages), i))
	}
	c.add(model.Message{Role: model.RoleAssistant, Text: reply.Text, ToolCalls: calls})
	for i, call := range calls {
		result := fmt.Sprintf("Not run: make at most %d calls at once.\n", maxCallsPerStep)
		if i < maxCallsPerStep {
			result = block("result", c.tools.answer(ctx, call))
		}
		if c.steps == 0 && i == len(calls)-1 {
			result += "You have no tool calls left. Answer now."
		}
		c.add(model.Message{Role: model.RoleTool, ToolCallID: call.ID, Text: result})
	}
}

func (c *conversation) add(message model.Message) {
	c.request.Messages = append(c.request.Messages, message)
}

// shown returns a test of whether a text was put before the model. It ignores
// white space and gutters, which a model changes as it copies.
func (c *conversation) shown() func(text string) bool {

	var input strings.Builder
	for _, message := range c.request.Messages {
		if message.Role == model.RoleAssistant {
			continue
		}
		for line := range strings.SplitSeq(message.Text, "\n") {
			for word := range strings.FieldsSeq(line[len(gutter.FindString(line)):]) {
				input.WriteString(word)
			}
		}
	}
	return func(text string) bool {
		return strings.Contains(input.String(), strings.Join(strings.Fields(text), ""))
	}
}

func isList(field any) bool {
	_, ok := field.([]any)
	return ok
}

// isFailure tells an error that is a result from one that calls for a retry of the task.
func isFailure(err error) bool {
	var failure *review.Failure
	return errors.As(err, &failure)
}

func failedFor(err error, reasons ...review.Reason) bool {
	return isFailure(err) && slices.Contains(reasons, review.AsFailure(err).Reason)
}
