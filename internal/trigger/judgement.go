package trigger

import (
	"context"
	"slices"

	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// maxNotes bounds a series' notes. The oldest gives way.
const maxNotes = 32

// judge decides the open gate or, after a finished run, the verdict of its successor.
func (o *order) judge(ctx context.Context, decision review.Decision) (string, error) {
	run, done := o.currentRun(), string(decision)+"."
	waiting := run != nil && !run.Finished() && run.Status.Gate != "" && o.state.Current.Head == o.pull.HeadSHA
	switch {
	case !o.maintainer || o.author:
		return "That takes a maintainer other than the author.", nil
	case o.busy():
		return "", errLater
	case waiting && run.Status.Gate != string(review.GateVerdict):
		if !o.after(run.Status.StartTime.Time) {
			return answerOutdated, nil
		}
		return done, o.decide(ctx, run, series.Decision{Decision: decision, By: o.by()})
	case !o.aboutThisReview():
		return answerOutdated, nil
	case waiting:
		return done, o.decide(ctx, run, series.Decision{Decision: decision, By: o.by()})
	case run != nil && run.Status.Verdict == string(review.Blocked):
		return "A check blocks this change. Fix it, or dismiss its finding.", nil
	case decision == review.Approved && len(o.state.Memory.Items) > 0:
		return done, o.amend(ctx, func(s *series.Series) { s.Memory.Approve(o.by()) })
	case decision == review.Rejected && o.state.Memory.Approval != nil:
		return "The approval is withdrawn.", o.amend(ctx, func(s *series.Series) { s.Memory.Approval = nil })
	}
	return "Nothing is waiting for a decision.", nil
}

// subject returns the finding that the command names or replies to, if any, and the rest of its text.
func (o *order) subject() (*review.Judged, string) {
	index := publish.NewIndex(o.state.Findings(), o.comments)
	word, rest := firstWord(o.text)
	if f := index.Named(word); f != nil {
		return f, rest
	}
	return index.About(o.comment), o.text
}

func (o *order) dismiss(ctx context.Context) (string, error) {
	f, reason := o.subject()
	switch {
	case f == nil:
		return "Name the finding by the ID below it, or reply in its thread: `/assay dismiss <ID> <reason>`.", nil
	case reason == "":
		return "Say why: `/assay dismiss <ID> <reason>`.", nil
	case f.State == review.StateDismissed:
		return "Dismissed.", nil
	case (f.Decisive() || f.Severity.Serious()) && (!o.maintainer || o.author):
		return "Dismissing this finding takes a maintainer other than the author. `/assay context <text>` tells them what you know.", nil
	case !o.aboutThisReview():
		return answerOutdated, nil
	}
	return "Dismissed.", o.amend(ctx, func(s *series.Series) {
		s.Triage = with(s.Triage, f.ID, review.Triage{State: review.StateDismissed, By: o.by(), Reason: reason})
	})
}

func (o *order) annotate(ctx context.Context) (string, error) {
	f, text := o.subject()
	if text == "" {
		return "Say what you know: `/assay context <text>`.", nil
	}
	note := review.Note{By: o.by(), Text: text}
	if f != nil {
		note.Finding = f.ID
	}
	if slices.Contains(o.state.Notes, note) {
		return "Noted.", nil
	}
	return "Noted.", o.amend(ctx, func(s *series.Series) { s.Notes = append(s.Notes[max(len(s.Notes)+1-maxNotes, 0):], note) })
}
