package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"assay.dev/assay/internal/review"
)

func (g *gitea) Comments(ctx context.Context, number int64) ([]Comment, error) {
	// This list has no pages.
	conversation, response, err := g.client(ctx).ListIssueComments(g.owner, g.name, number, sdk.ListIssueCommentOptions{ListOptions: sdk.ListOptions{Page: -1}})
	if err != nil {
		return nil, g.fail(response, err)
	}
	reviews, err := g.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	comments := convert(conversation, giteaComment)
	for _, r := range reviews {
		if r.State != sdk.ReviewStatePending && r.CodeCommentsCount > 0 {
			inline, err := g.inlineComments(ctx, number, r)
			if err != nil {
				return nil, err
			}
			comments = append(comments, inline...)
		}
	}
	return claim(ctx, g, comments)
}

func giteaComment(comment *sdk.Comment) Comment {
	c := orZero(comment)
	return Comment{
		ID: c.ID, Author: giteaUser(c.Poster), Body: c.Body, Fragment: fmt.Sprint("#issuecomment-", c.ID),
		Created: c.Created, Edited: c.Updated.After(c.Created),
	}
}

func (g *gitea) inlineComments(ctx context.Context, number int64, r *sdk.PullReview) ([]Comment, error) {
	inline, response, err := g.client(ctx).ListPullReviewComments(g.owner, g.name, number, r.ID)
	return convert(inline, func(c *sdk.PullReviewComment) Comment {
		comment := giteaComment(&sdk.Comment{ID: c.ID, Poster: c.Reviewer, Body: c.Body, Created: c.Created, Updated: c.Updated})
		comment.Path, comment.Thread = c.Path, fmt.Sprintf("%d:%d:%s", c.OldLineNum, c.LineNum, c.Path)
		return comment
	}), g.fail(response, err)
}

func (g *gitea) Post(ctx context.Context, number int64, body string) (Comment, error) {
	posted, response, err := g.client(ctx).CreateIssueComment(g.owner, g.name, number, sdk.CreateIssueCommentOption{Body: body})
	return giteaComment(posted), g.fail(response, err)
}

func (g *gitea) Annotate(ctx context.Context, number int64, head string, notes []Note) error {
	if err := g.discardLeftovers(ctx, number); err != nil {
		return err
	}
	comments := convert(notes, func(note Note) sdk.CreatePullReviewComment {
		if note.OnBase {
			return sdk.CreatePullReviewComment{Path: note.Path, Body: note.Body, OldLineNum: int64(note.End)}
		}
		return sdk.CreatePullReviewComment{Path: note.Path, Body: note.Body, NewLineNum: int64(note.End)}
	})
	_, response, err := g.client(ctx).CreatePullReview(g.owner, g.name, number, sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, CommitID: head, Comments: comments})
	return g.fail(response, err)
}

// discardLeftovers deletes the pending review that an interrupted call leaves,
// which the next would publish along with its own comments.
func (g *gitea) discardLeftovers(ctx context.Context, number int64) error {
	self, err := g.Self(ctx)
	if err != nil {
		return err
	}
	reviews, err := g.reviews(ctx, number)
	at := slices.IndexFunc(reviews, func(r *sdk.PullReview) bool {
		return r.State == sdk.ReviewStatePending && giteaUser(r.Reviewer) == self
	})
	if at < 0 {
		return err
	}
	drafts, err := g.inlineComments(ctx, number, reviews[at])
	if err != nil {
		return err
	}
	if slices.ContainsFunc(drafts, func(c Comment) bool { return !strings.HasPrefix(c.Body, Signature) }) {
		return fault{status: http.StatusUnprocessableEntity, Failure: review.Fail(review.CredentialRefused,
			"the token's owner has a pending review of pull request %d; submit it, or give Assay an account of its own", number)}
	}
	return g.fail(g.client(ctx).DeletePullReview(g.owner, g.name, number, reviews[at].ID))
}

func (g *gitea) Edit(ctx context.Context, _ int64, comment Comment, body string) error {
	_, response, err := g.client(ctx).EditIssueComment(g.owner, g.name, comment.ID, sdk.EditIssueCommentOption{Body: body})
	return g.fail(response, err)
}

func (g *gitea) Reply(ctx context.Context, number int64, _ Comment, body string) error {
	_, err := g.Post(ctx, number, body)
	return err
}
