package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// quirks is a set of things that a server does not take.
type quirks uint

const (
	noTemperature quirks = 1 << iota
	noEffort
	// otherCapField swaps max_tokens and max_completion_tokens.
	otherCapField
	// noToolHistory: the server wants its reasoning back with each earlier tool call.
	noToolHistory
	noSchema
	noTools
)

// adaptations are tried in order: when an error names two things that do not go
// together, the one that a review misses least is given up.
var adaptations = []struct {
	quirk quirks
	named *regexp.Regexp
	inUse func(prompt) bool
}{
	{noTemperature, regexp.MustCompile(`temperature`), func(p prompt) bool { return p.temperature != nil }},
	{noToolHistory, regexp.MustCompile(`thought_signature|reasoning_content|thinking.{0,3} block`), func(p prompt) bool { return slices.ContainsFunc(p.Messages, usesTools) }},
	{noEffort, regexp.MustCompile(`effort|thinking|reasoning`), func(p prompt) bool { return p.effort != "" }},
	{otherCapField, capField, func(prompt) bool { return true }},
	{noSchema, regexp.MustCompile(`response[_ ](format|mime|schema)|json[_ ](schema|mode)|output_config|output.format|structured.output|grammar|guided`), func(p prompt) bool { return p.Schema != nil }},
	{noTools, regexp.MustCompile(`tool|function`), func(p prompt) bool { return len(p.Tools) > 0 }},
}

var (
	capField     = regexp.MustCompile(`max_(completion_)?tokens`)
	statedWindow = regexp.MustCompile(`maximum context length is (\d{1,9})`)
	outOfRange   = regexp.MustCompile(`too large|at most|less than|range|maximum`)
)

// refusedQuirk is the quirk that a fault shows and p does not yet allow for, or zero.
func refusedQuirk(f *fault, p prompt) quirks {
	if f.reason == review.ContextOverflow {
		return 0
	}
	for _, adaptation := range adaptations {
		if p.quirks&adaptation.quirk == 0 && adaptation.inUse(p) && adaptation.named.MatchString(f.clues) {
			return adaptation.quirk
		}
	}
	return 0
}

// lowerCap is the output cap to try if a fault shows that the one sent is more than
// the model writes, or crowds its window. Splitting the prompt would cure neither.
func lowerCap(f *fault, sent int) (lowered int, ok bool) {
	if match := statedWindow.FindStringSubmatch(f.clues); match != nil {
		window, _ := strconv.Atoi(match[1]) // at most nine digits
		return max(window/4, minOutputTokens), true
	}
	blamed := capField.MatchString(f.clues) && (f.reason == review.ContextOverflow || outOfRange.MatchString(f.clues))
	return max(sent/2, minOutputTokens), blamed
}

// shape leaves out of a request what the server does not take.
func shape(endpoint model.Endpoint, request model.Request, q quirks) prompt {
	p := prompt{Request: request, temperature: endpoint.Temperature, effort: endpoint.ReasoningEffort, quirks: q}
	p.Model = endpoint.Model
	if q&noTemperature != 0 {
		p.temperature = nil
	}
	if q&noEffort != 0 {
		p.effort = ""
	}
	if q&noSchema != 0 {
		p.Schema = nil
	}
	if q&noTools != 0 {
		p.Tools = nil
	}
	if len(p.Tools) == 0 || q&noToolHistory != 0 {
		p.Messages = toolTurnsAsText(p.Messages)
	}
	return p
}

func usesTools(message model.Message) bool {
	return message.Role == model.RoleTool || len(message.ToolCalls) > 0
}

// toolTurnsAsText keeps what tools returned, for a server that takes no tool turns.
// Turns of one role are joined, as some chat templates demand that roles alternate.
func toolTurnsAsText(messages []model.Message) []model.Message {
	if !slices.ContainsFunc(messages, usesTools) {
		return messages
	}
	var plain []model.Message
	for _, message := range messages {
		turn := model.Message{Role: message.Role, Text: message.Text}
		for _, call := range message.ToolCalls {
			turn.Text += fmt.Sprintf("\nCall %s: %s(%s)", call.ID, call.Name, call.Arguments)
		}
		if message.Role == model.RoleTool {
			turn = model.Message{Role: model.RoleUser, Text: fmt.Sprintf("Call %s returned this data:\n%s", message.ToolCallID, message.Text)}
		}
		if last := len(plain) - 1; last >= 0 && plain[last].Role == turn.Role {
			plain[last].Text += "\n\n" + turn.Text
		} else {
			plain = append(plain, turn)
		}
	}
	return plain
}
