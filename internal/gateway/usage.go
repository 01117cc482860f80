package gateway

import (
	"fmt"
	"unicode"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

const (
	// framingBytes stands for what a chat template puts around a message, call or tool.
	framingBytes = 24
	// hiddenTokens is the most that a server is believed to add to a prompt.
	hiddenTokens = 4096
	// longestOutput is the most that a model is believed to write past its cap, which
	// some servers ignore and others do not apply to reasoning.
	longestOutput = 128 << 10
	// smallestWindow is a prompt's length, in tokens, that no server cuts.
	smallestWindow = 2048
	// roomyBytesPerToken is more than tokenizers reach on code or prose.
	roomyBytesPerToken = 6
)

// size measures a prompt without the model's tokenizer.
type size struct {
	// bytes counts all that is sent, and textBytes what every server shows the model.
	bytes, textBytes int
	words            int
}

func measure(request model.Request) size {
	var s size
	s.addText(request.System)
	for _, message := range request.Messages {
		s.addText(message.Text)
		s.bytes += len(message.ToolCallID)
		for _, call := range message.ToolCalls {
			s.bytes += framingBytes + len(call.ID) + len(call.Name) + len(call.Arguments)
		}
	}
	for _, tool := range request.Tools {
		s.bytes += framingBytes + len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	if request.Schema != nil {
		s.bytes += framingBytes + len(request.Schema.Definition)
	}
	return s
}

func (s *size) addText(text string) {
	s.bytes += framingBytes + len(text)
	s.textBytes += len(text)
	inWord := false
	for _, r := range text {
		was := inWord
		if inWord = unicode.IsLetter(r) || unicode.IsDigit(r); inWord && !was {
			s.words++
		}
	}
}

// estimate is the input to reserve.
func (s size) estimate() int64 { return int64(review.EstimateTokens(s.bytes)) }

// fewest is the fewest tokens that the text can be. A token does not span two
// words, so this holds for text that is mostly indentation or rules, too.
func (s size) fewest() int64 { return int64(min(s.words, s.textBytes/roomyBytesPerToken)) }

// charge is what an answer costs: what the server reports if that can be true,
// and else all that was reserved.
func charge(a answer, sent size, held reservation) review.Usage {
	written := measure(model.Request{Messages: []model.Message{{Text: a.reply.Text}}}).fewest()
	if a.reply.Text != "" || len(a.reply.ToolCalls) > 0 {
		written = max(written, 1)
	}
	usage := a.usage
	if usage.InputTokens < max(sent.fewest(), 1) || usage.InputTokens > int64(sent.bytes)+hiddenTokens ||
		usage.OutputTokens < written || usage.OutputTokens > held.output+longestOutput {
		usage = held.asUsage()
	}
	usage.Calls, usage.CachedInputTokens = 1, min(max(usage.CachedInputTokens, 0), usage.InputTokens)
	return usage
}

func (r reservation) asUsage() review.Usage {
	return review.Usage{InputTokens: r.input, OutputTokens: r.output}
}

// truncation is the fault of a server that cut the prompt and did not say so, or nil.
func truncation(sent size, read int64) *fault {
	if read <= 0 || review.EstimateTokens(sent.textBytes) <= smallestWindow {
		return nil
	}
	// A slight cut shows only as a count that sits at a window's size, and is low for the text.
	if read >= sent.fewest() && (!atWindowSize(read) || read >= int64(sent.textBytes/4)) {
		return nil
	}
	return &fault{reason: review.ContextOverflow, what: fmt.Sprintf("read only %d tokens of a prompt of about %d", read, sent.estimate()),
		advice: setWindow + " (for Ollama, OLLAMA_CONTEXT_LENGTH)"}
}

// atWindowSize says whether tokens is within a template's few tokens of a power of two.
func atWindowSize(tokens int64) bool {
	const slack = 4
	for window := int64(smallestWindow); window <= 1<<22; window *= 2 {
		if tokens >= window-slack && tokens <= window+slack {
			return true
		}
	}
	return false
}
