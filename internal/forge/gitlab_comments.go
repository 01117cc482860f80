package forge

import (
	"context"
	"fmt"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

func (g *gitLab) discussions(ctx context.Context, number int64) ([]*gitlab.Discussion, error) {
	return gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.Discussion, *gitlab.Response, error) {
		return g.client.Discussions.ListMergeRequestDiscussions(g.path, number, &gitlab.ListMergeRequestDiscussionsOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
}

func (g *gitLab) Comments(ctx context.Context, number int64) ([]Comment, error) {
	discussions, err := g.discussions(ctx, number)
	if err != nil {
		return nil, err
	}
	var comments []Comment
	for _, discussion := range discussions {
		for _, note := range discussion.Notes {
			comment := gitLabComment(note)
			if position := discussion.Notes[0].Position; position != nil {
				comment.Path, comment.Thread = position.NewPath, discussion.ID
			}
			if !note.System {
				comments = append(comments, comment)
			}
		}
	}
	return claim(ctx, g, comments)
}

func gitLabComment(note *gitlab.Note) Comment {
	n := orZero(note)
	return Comment{
		ID: n.ID, Author: User{n.Author.ID, n.Author.Username}, Body: n.Body, Fragment: fmt.Sprint("#note_", n.ID),
		Created: orZero(n.CreatedAt), Edited: orZero(n.UpdatedAt).Unix() > orZero(n.CreatedAt).Unix(),
	}
}

func (g *gitLab) Post(ctx context.Context, number int64, body string) (Comment, error) {
	posted, response, err := g.client.Notes.CreateMergeRequestNote(g.path, number, &gitlab.CreateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return gitLabComment(posted), g.fail(response, err)
}

// Annotate posts one note at a time. Drafts would save notifications, but
// publishing them is not atomic, and can drop or double a note.
func (g *gitLab) Annotate(ctx context.Context, number int64, head string, notes []Note) error {
	versions, err := g.versions(ctx, number)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(versions, func(v *gitlab.MergeRequestDiffVersion) bool { return v.HeadCommitSHA == head })
	if at < 0 {
		return g.notReady(number)
	}
	for _, note := range notes {
		options := &gitlab.CreateMergeRequestDiscussionOptions{Body: &note.Body, Position: gitLabPosition(versions[at], note)}
		if _, response, err := g.client.Discussions.CreateMergeRequestDiscussion(g.path, number, options, gitlab.WithContext(ctx)); err != nil {
			return g.fail(response, err)
		}
	}
	return nil
}

// gitLabPosition is a note's last line. An unchanged line needs both its numbers.
func gitLabPosition(version *gitlab.MergeRequestDiffVersion, note Note) *gitlab.PositionOptions {
	position := &gitlab.PositionOptions{
		PositionType: new("text"), BaseSHA: &version.BaseCommitSHA, StartSHA: &version.StartCommitSHA, HeadSHA: &version.HeadCommitSHA,
		OldPath: &note.OldPath, NewPath: &note.Path, NewLine: new(int64(note.End)),
	}
	if note.Twin > 0 {
		position.OldLine = new(int64(note.Twin))
	}
	if note.OnBase {
		position.OldLine, position.NewLine = position.NewLine, position.OldLine
	}
	return position
}

func (g *gitLab) Edit(ctx context.Context, number int64, comment Comment, body string) error {
	_, response, err := g.client.Notes.UpdateMergeRequestNote(g.path, number, comment.ID, &gitlab.UpdateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return g.fail(response, err)
}

// Reply makes no thread of a plain comment, as an open thread can block a merge.
func (g *gitLab) Reply(ctx context.Context, number int64, to Comment, body string) error {
	if to.Thread == "" {
		_, err := g.Post(ctx, number, body)
		return err
	}
	options := &gitlab.AddMergeRequestDiscussionNoteOptions{Body: &body}
	_, response, err := g.client.Discussions.AddMergeRequestDiscussionNote(g.path, number, to.Thread, options, gitlab.WithContext(ctx))
	return g.fail(response, err)
}

func (g *gitLab) Resolve(ctx context.Context, number int64, threads []Comment, resolved bool) error {
	options := &gitlab.ResolveMergeRequestDiscussionOptions{Resolved: &resolved}
	for _, first := range threads {
		if _, response, err := g.client.Discussions.ResolveMergeRequestDiscussion(g.path, number, first.Thread, options, gitlab.WithContext(ctx)); err != nil {
			return g.fail(response, err)
		}
	}
	return nil
}

// maxLinesAbove is how far a suggestion reaches from its line.
const maxLinesAbove = 100

func (g *gitLab) SuggestionTag(lines int) string {
	if lines-1 > maxLinesAbove {
		return ""
	}
	return fmt.Sprintf("suggestion:-%d+0", lines-1)
}
