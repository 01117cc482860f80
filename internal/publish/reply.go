package publish

import (
	"context"
	"slices"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Reply answers a comment, unless one of the comments already does. The text may be
// anyone's: only its paragraphs, lists and code are kept, and it is clipped.
func Reply(ctx context.Context, host forge.Conversation, number int64, comments []forge.Comment, to forge.Comment, text string) error {
	if Answered(comments, to) {
		return nil
	}
	mark := marker{kind: kindReply, to: to.Fragment}
	return host.Reply(ctx, number, to, mark.String()+"\n\n"+report.InertProse(review.Clip(text, review.MaxBody)))
}

// Answered says whether Reply has answered a comment, which makes it the record
// that a command was carried out.
func Answered(comments []forge.Comment, to forge.Comment) bool {
	return slices.ContainsFunc(comments, func(c forge.Comment) bool {
		m := markerOf(c)
		return m.kind == kindReply && m.to == to.Fragment
	})
}
