package trigger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// maxCommands bounds what one look carries out. The rest wait for the next.
const maxCommands = 10

// errLater leaves a command unanswered until the run that is at work comes to rest.
var errLater = errors.New("the command must wait")

// order is one command from a comment.
type order struct {
	*visit
	pull     *forge.PullRequest
	comment  forge.Comment
	comments []forge.Comment
	// text is all that follows the verb, masked.
	text string
	// maintainer is true if its giver may push, and author if the pull request is theirs.
	maintainer, author bool
}

// verbs carry out a command and return the answer. Each is safe to repeat, since the answer is the only record.
var verbs = map[string]func(*order, context.Context) (string, error){
	"review":  (*order).review,
	"approve": func(o *order, ctx context.Context) (string, error) { return o.judge(ctx, review.Approved) },
	"reject":  func(o *order, ctx context.Context) (string, error) { return o.judge(ctx, review.Rejected) },
	"dismiss": (*order).dismiss,
	"context": (*order).annotate,
	"explain": (*order).explain,
	"pause":   func(o *order, ctx context.Context) (string, error) { return o.pause(ctx, true) },
	"resume":  func(o *order, ctx context.Context) (string, error) { return o.pause(ctx, false) },
}

// parseCommand reads a comment that starts with /assay. One that only quotes or mentions a command is none.
func parseCommand(body string) (verb, text string, ok bool) {
	name, rest := firstWord(body)
	verb, text = firstWord(rest)
	return strings.ToLower(verb), text, strings.EqualFold(name, "/assay")
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// obey carries out, in order, the commands that have no answer yet. Strangers get none.
func (v *visit) obey(ctx context.Context, pull *forge.PullRequest) error {
	if !v.repository.Spec.PublishesToForge() {
		return nil
	}
	comments, err := v.host.Comments(ctx, v.key.Number)
	if err != nil {
		return err
	}
	done, rights := 0, map[forge.User]right{}
	for _, comment := range comments {
		verb, text, isCommand := parseCommand(comment.Body)
		if !isCommand || comment.Created.Before(watchedSince(v.repository)) || publish.Answered(comments, comment) {
			continue
		}
		if _, asked := rights[comment.Author]; !asked {
			writes, err := v.host.CanWrite(ctx, comment.Author)
			rights[comment.Author] = right{writes, err}
		}
		o := &order{
			visit: v, pull: pull, comment: comment, comments: comments, text: review.Clip(secrets.Mask(text), review.MaxMessage),
			maintainer: rights[comment.Author].writes, author: comment.Author.ID == pull.AuthorID,
		}
		answer, err := o.carryOut(ctx, verb, rights[comment.Author].unknown)
		if answer != "" && err == nil {
			err = publish.Reply(ctx, v.host, v.key.Number, comments, comment, answer)
			done++
		}
		if err != nil && !errors.Is(err, errLater) {
			return err
		}
		if done == maxCommands {
			v.look(ctx, v.key)
			break
		}
	}
	return nil
}

// right says whether someone may push, or why that is unknown.
type right struct {
	writes  bool
	unknown error
}

func (o *order) carryOut(ctx context.Context, verb string, unknown error) (string, error) {
	switch {
	case forge.Temporary(unknown):
		return "", unknown
	case unknown != nil && !o.author:
		return "Assay cannot tell what you may do here: " + unknown.Error(), nil
	case !o.maintainer && !o.author:
		return "", nil
	case o.comment.Edited:
		return "An edited comment may not be its author's words. Give the command in a new one.", nil
	case verbs[verb] == nil:
		return "The commands are `" + strings.Join(slices.Sorted(maps.Keys(verbs)), "`, `") + "`.", nil
	}
	return verbs[verb](o, ctx)
}

func (o *order) by() string { return review.ForgeUser + o.comment.Author.Login }

// after reports whether the comment can have been written with that in view. Forges count in seconds.
func (o *order) after(t time.Time) bool { return !o.comment.Created.Before(t.Truncate(time.Second)) }

// aboutThisReview reports whether the series' memory is of the present head, and was there before the comment.
func (o *order) aboutThisReview() bool {
	s := o.state
	return s.Memory != nil && s.Memory.Head == o.pull.HeadSHA && s.Current.Head == o.pull.HeadSHA && o.after(s.Judged)
}

const answerOutdated = "This comment came before the review of the latest push. Read that review, and give the command again."

// amend changes the series, and has a live run take that in. After a finished one, a successor does.
func (o *order) amend(ctx context.Context, change func(*series.Series)) error {
	err := o.update(ctx, func(s *series.Series) {
		change(s)
		s.Amend(o.by())
	})
	if run := o.currentRun(); run != nil {
		o.Ledger.Wake(ctx, run)
	}
	return err
}

func (o *order) review(ctx context.Context) (string, error) {
	if o.busy() && o.state.Seen == series.Sighting(o.pull.HeadSHA, o.pull.BaseRef) {
		return "A review is under way.", nil
	}
	return "Reviewing.", o.update(ctx, func(s *series.Series) { s.Again, s.By = true, o.by() })
}

func (o *order) pause(ctx context.Context, paused bool) (string, error) {
	answer := map[bool]string{true: "Pushes start no review until `/assay resume`.", false: "Each push is reviewed again."}[paused]
	return answer, o.update(ctx, func(s *series.Series) { s.Paused = paused })
}
