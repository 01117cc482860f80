package reviewer

import (
	"context"
	"strings"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

const (
	// maxExplained is how many findings a question about the whole change is shown.
	maxExplained = 10
	// ExplainTokens is enough for one question, with a second try at the format.
	ExplainTokens = 40_000
)

// Explain answers a person's question about findings. It changes none of them.
func Explain(ctx context.Context, client model.Client, m review.Model, question string, summaries []string, findings []review.Judged) (string, error) {
	var shown strings.Builder
	shown.WriteString(review.Clip(strings.Join(summaries, "\n"), review.MaxBody) + "\n")
	for i := range findings[:min(len(findings), maxExplained)] {
		f := &findings[i]
		shown.WriteString(review.Clip(literal([]any{f.State, f.Severity, f.Path, f.Title, f.Quote, f.Body, f.Verification}), review.MaxBody) + "\n")
	}
	prompt := block("review", shown.String()) + block("question", review.Clip(question, review.MaxMessage))
	a, err := hold(newConversation(client, m, explainRole), func(c *conversation) (answer, error) {
		return c.ask(ctx, prompt, func(text any) bool { return !blank(text) })
	})
	return a.text("explanation"), err
}
