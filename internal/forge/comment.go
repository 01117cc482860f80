package forge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Signature starts everything that Assay writes. Forges do not show it.
const Signature = "<!-- assay:"

// Comment is a comment in the conversation, or on a line.
type Comment struct {
	ID     int64
	Author User
	// Ours is true if Assay's own account wrote it, and it starts with Signature.
	// So a person who lends Assay their token can still give it commands.
	Ours    bool
	Body    string
	Created time.Time
	// Edited is true if it may have changed since. Whoever can push can edit anyone's
	// comment, so the words of an edited one may not be its Author's.
	Edited bool
	// Path and Thread are empty in the conversation. Comments of one thread have
	// the same Thread; on Gitea, so have all on one line.
	Path, Thread string
	// Fragment follows the pull request's URL in a link to the comment. Unlike ID,
	// it is unique across both kinds of comment.
	Fragment string
}

// Note is a new comment on lines that one hunk of the diff shows.
type Note struct {
	Body string
	// OldPath is the file's name in the base. It is Path unless the file was renamed.
	Path, OldPath string
	// OnBase is true if Start and End count the base's lines, not the head's.
	OnBase     bool
	Start, End int
	// Twin is End's number on the other side, or 0 if that line was added or removed.
	Twin int
}

// claim marks our own comments, and sorts all by age.
func claim(ctx context.Context, f People, comments []Comment) ([]Comment, error) {
	slices.SortStableFunc(comments, func(a, b Comment) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	for i := range comments {
		if c := &comments[i]; strings.HasPrefix(c.Body, Signature) {
			self, err := f.Self(ctx)
			if err != nil {
				return nil, err
			}
			c.Ours = strings.EqualFold(c.Author.Login, self.Login)
		}
	}
	return comments, nil
}
