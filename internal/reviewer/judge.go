package reviewer

import (
	"context"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// SameProblem has a model judge whether two comments are about the same problem.
func SameProblem(ctx context.Context, client model.Client, m review.Model, one, other string) (bool, error) {
	a, err := hold(newConversation(client, m, judgeRole), func(c *conversation) (answer, error) {
		return c.ask(ctx, block("comments", literal([]string{one, other})), func(same any) bool { return same == true || same == false })
	})
	return a["same"] == true, err
}
