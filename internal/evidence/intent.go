package evidence

import (
	"regexp"
	"strings"

	"assay.dev/assay/internal/review"
)

// Bounds on the intent, which every model call repeats. Lengths are in characters.
const (
	maxDescription = 1500
	maxMessages    = 20
	maxAllMessages = 1000
)

var (
	// hiddenText is what a pull request's page does not show: a template's
	// prompts, or words meant only for a model.
	hiddenText = regexp.MustCompile(`(?s)<!--.*?-->`)
	trailer    = regexp.MustCompile(`(?im)^([a-z-]+-by|change-id):.*$`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
)

func tidy(text string) string { return strings.TrimSpace(blankLines.ReplaceAllString(text, "\n")) }

// intent is what the author says of the change. It is masked before it is cut.
func (m *material) intent() (string, review.Source) {
	source := review.Source{Name: "intent", State: review.Available}
	clip := func(text string, limit int) string {
		short := review.Clip(text, limit)
		if short != text {
			source.State, source.Reason = review.Partial, "long descriptions are shortened"
		}
		return short
	}
	description := tidy(hiddenText.ReplaceAllString(m.scanner.Redact(m.description), ""))
	intent := clip(description, maxDescription)

	messages := m.messages[max(len(m.messages)-maxMessages, 0):]
	var commits strings.Builder
	for _, message := range messages {
		if message = tidy(trailer.ReplaceAllString(m.scanner.Redact(message), "")); !strings.Contains(description, message) {
			commits.WriteString("\n- " + strings.ReplaceAll(clip(message, maxAllMessages/len(messages)), "\n", "\n  "))
		}
	}
	if commits.Len() > 0 {
		intent = strings.TrimSpace(intent + "\n\nCommits:" + commits.String())
	}
	switch {
	case intent == "":
		source.State, source.Reason = review.Missing, "the change has no description and no commit message"
	case len(messages) < len(m.messages):
		source.State, source.Reason = review.Partial, "only the newest commit messages are shown"
	}
	return intent, source
}
