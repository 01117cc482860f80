package forge

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/google/go-github/v93/github"
)

func (g *gitHub) Comments(ctx context.Context, number int64) ([]Comment, error) {
	conversation, err := gitHubPages(g, func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return g.client.Issues.ListComments(ctx, g.owner, g.name, int(number), &github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	inline, err := gitHubPages(g, func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		return g.client.PullRequests.ListComments(ctx, g.owner, g.name, int(number), &github.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	return claim(ctx, g, append(convert(conversation, gitHubComment), convert(inline, gitHubInlineComment)...))
}

func gitHubComment(c *github.IssueComment) Comment {
	return Comment{
		ID: c.GetID(), Author: gitHubUser(c.GetUser()), Body: c.GetBody(), Fragment: fmt.Sprint("#issuecomment-", c.GetID()),
		Created: c.GetCreatedAt().Time, Edited: c.GetUpdatedAt().After(c.GetCreatedAt().Time),
	}
}

func gitHubInlineComment(c *github.PullRequestComment) Comment {
	return Comment{
		ID: c.GetID(), Author: gitHubUser(c.GetUser()), Body: c.GetBody(), Fragment: fmt.Sprint("#discussion_r", c.GetID()),
		Created: c.GetCreatedAt().Time, Edited: c.GetUpdatedAt().After(c.GetCreatedAt().Time),
		Path: c.GetPath(), Thread: strconv.FormatInt(cmp.Or(c.GetInReplyTo(), c.GetID()), 10),
	}
}

func (g *gitHub) Post(ctx context.Context, number int64, body string) (Comment, error) {
	posted, response, err := g.client.Issues.CreateComment(ctx, g.owner, g.name, int(number), github.IssueCommentRequest{Body: body})
	return gitHubComment(posted), g.fail(response, err)
}

// Annotate posts several notes as one review, so that people get one notification.
func (g *gitHub) Annotate(ctx context.Context, number int64, head string, notes []Note) error {
	drafts := convert(notes, gitHubDraft)
	if len(drafts) == 1 { // a review would need words of its own
		d := drafts[0]
		_, response, err := g.client.PullRequests.CreateComment(ctx, g.owner, g.name, int(number), github.CreatePullRequestCommentRequest{
			CommitID: head, Body: *d.Body, Path: *d.Path, Line: d.Line, Side: d.Side, StartLine: d.StartLine, StartSide: d.StartSide,
		})
		return g.fail(response, err)
	}
	_, response, err := g.client.PullRequests.CreateReview(ctx, g.owner, g.name, int(number), &github.PullRequestReviewRequest{
		CommitID: &head, Event: new("COMMENT"), Comments: drafts, Body: new(fmt.Sprintf("%d new findings in %.7s.", len(notes), head)),
	})
	return g.fail(response, err)
}

func gitHubDraft(note Note) *github.DraftReviewComment {
	draft := &github.DraftReviewComment{Path: &note.Path, Body: &note.Body, Line: &note.End, Side: new("RIGHT")}
	if note.OnBase {
		draft.Side = new("LEFT")
	}
	if note.Start < note.End {
		draft.StartLine, draft.StartSide = &note.Start, draft.Side
	}
	return draft
}

func (g *gitHub) Edit(ctx context.Context, _ int64, comment Comment, body string) error {
	if comment.Thread == "" {
		_, response, err := g.client.Issues.UpdateComment(ctx, g.owner, g.name, comment.ID, github.IssueCommentRequest{Body: body})
		return g.fail(response, err)
	}
	_, response, err := g.client.PullRequests.UpdateComment(ctx, g.owner, g.name, comment.ID, github.UpdatePullRequestCommentRequest{Body: body})
	return g.fail(response, err)
}

func (g *gitHub) Reply(ctx context.Context, number int64, to Comment, body string) error {
	if to.Thread == "" {
		_, err := g.Post(ctx, number, body)
		return err
	}
	first, _ := strconv.ParseInt(to.Thread, 10, 64) // gitHubInlineComment wrote it
	_, response, err := g.client.PullRequests.CreateCommentInReplyTo(ctx, g.owner, g.name, int(number), body, first)
	return g.fail(response, err)
}

func (g *gitHub) SuggestionTag(int) string { return "suggestion" }
