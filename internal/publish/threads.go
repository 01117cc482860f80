package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// plan is where each finding goes, given the threads that there are.
type plan struct {
	placements map[string]review.Placement
	// due are the findings that still need their threads, and notes the same as comments.
	due   []string
	notes []forge.Note
}

func (p *publisher) plan() plan {
	result := plan{placements: map[string]review.Placement{}}
	room := p.MaxInline
	for i := range p.Report.Findings {
		if p.index.threads[p.Report.Findings[i].ID] != nil {
			room--
		}
	}
	for i := range p.Report.Findings {
		f := &p.Report.Findings[i]
		note, shown := anchor(f.Anchor, p.files[f.Path])
		placement := review.Placement{Place: review.PlaceSummary, URL: p.link(p.summary)}
		switch t := p.index.threads[f.ID]; {
		case t != nil:
			placement = review.Placement{Place: review.PlaceInline, URL: p.link(&t.Comment)}
			if t.head != p.shortHead() {
				placement.Reason = review.SuppressedDuplicate
			}
		case f.Stale:
			placement.Reason = review.SuppressedStale
		case f.Minor():
			placement.Reason = review.SuppressedMinor
		case !shown || p.refused[f.ID]:
			placement.Reason = review.SuppressedOutside
		case len(result.due) >= room:
			placement.Reason = review.SuppressedOverCap
		default:
			placement = review.Placement{Place: review.PlaceInline}
			_, note.Body = p.comment(&f.Judged, p.shortHead())
			result.due, result.notes = append(result.due, f.ID), append(result.notes, note)
		}
		result.placements[f.ID] = placement
	}
	for i := range p.Report.Closed {
		result.placements[p.Report.Closed[i].ID] = p.closedPlacement(&p.Report.Closed[i])
	}
	return result
}

func (p *publisher) closedPlacement(f *review.Judged) review.Placement {
	placement := review.Placement{Place: review.PlaceSummary, URL: p.link(p.summary)}
	if t := p.index.threads[f.ID]; t != nil {
		placement = review.Placement{Place: review.PlaceInline, URL: p.link(&t.Comment)}
	}
	if f.State != review.StateFixed {
		placement.Reason = review.SuppressedDismissed
	}
	return placement
}

func (p *publisher) link(c *forge.Comment) string {
	if c == nil {
		return ""
	}
	return p.pr.URL + c.Fragment
}

func (p *publisher) shortHead() string { return fmt.Sprintf("%.12s", p.Commits.Head) }

// comment writes a finding's thread, which was or will be first posted at head.
func (p *publisher) comment(f *review.Judged, head string) (marker, string) {
	tag := ""
	if suggester, ok := p.host.(forge.Suggester); ok && f.Side != review.Base && !f.Stale {
		tag = suggester.SuggestionTag(f.EndLine - f.StartLine + 1)
	}
	shortID := ""
	if p.Commands {
		shortID = p.index.shortIDs[f.ID]
	}
	text := report.Comment(f, shortID, tag)
	mark := marker{
		kind: kindFinding, text: digest(text), fingerprint: f.Fingerprint, shortID: p.index.shortIDs[f.ID],
		title: digest(f.Title), category: string(f.Category), head: head, state: string(f.State),
	}
	if f.Tier != 0 {
		mark.finder = byCheck
	}
	return mark, mark.String() + "\n\n" + text
}

// openThreads posts the threads that are due. A forge does not say which note it
// rejects, so then they go singly, and the rejected ones stay in the summary.
func (p *publisher) openThreads(ctx context.Context) error {
	due := p.plan()
	if len(due.notes) == 0 {
		return nil
	}
	err := p.host.Annotate(ctx, p.Number, p.Commits.Head, due.notes)
	if forge.Rejected(err) {
		err = p.openSingly(ctx)
	}
	if err != nil {
		return err
	}
	if err := p.look(ctx); err != nil {
		return err
	}
	// The summary shows whatever the forge does not.
	for _, id := range due.due {
		p.refused[id] = p.index.threads[id] == nil
	}
	p.MaxInline = 0 // no other finding takes the place of a refused one
	return nil
}

func (p *publisher) openSingly(ctx context.Context) error {
	if err := p.look(ctx); err != nil { // some may have been posted
		return err
	}
	for _, note := range p.plan().notes {
		if err := p.host.Annotate(ctx, p.Number, p.Commits.Head, []forge.Note{note}); err != nil && !forge.Rejected(err) {
			return err
		}
	}
	return nil
}

// revision is a thread's new text.
type revision struct {
	*thread
	next marker
	body string
}

const (
	stateOpen = string(review.StateOpen)
	// stateGone is that of a thread whose finding a later run did not have.
	stateGone = "Gone"
)

// updateThreads closes, reopens and rewords. It resolves before it edits: the edit
// records that the work is done, so a thread that a person reopens stays open.
func (p *publisher) updateThreads(ctx context.Context) error {
	revisions := p.revisions()
	var closing, reopening []forge.Comment
	for _, r := range revisions {
		switch was, is := r.state == stateOpen, r.next.state == stateOpen; {
		case was && !is:
			closing = append(closing, r.Comment)
		case is && !was:
			reopening = append(reopening, r.Comment)
		}
	}
	if err := p.resolve(ctx, closing, true); err != nil {
		return err
	}
	if err := p.resolve(ctx, reopening, false); err != nil {
		return err
	}
	for _, r := range revisions {
		if err := p.host.Edit(ctx, p.Number, r.Comment, r.body); err != nil {
			return err
		}
	}
	return nil
}

// resolve does without the right to resolve, as the edit says the same.
func (p *publisher) resolve(ctx context.Context, threads []forge.Comment, resolved bool) error {
	if resolver, ok := p.host.(forge.Resolver); ok && len(threads) > 0 {
		if err := resolver.Resolve(ctx, p.Number, threads, resolved); forge.Temporary(err) {
			return err
		}
	}
	return nil
}

func (p *publisher) revisions() []revision {
	var all []revision
	for _, f := range p.index.findings {
		if t := p.index.threads[f.ID]; t != nil {
			if next, body := p.comment(f, t.head); next != t.marker {
				all = append(all, revision{t, next, body})
			}
		}
	}
	for _, t := range p.index.orphans {
		if t.state == stateOpen && p.lookedAgain(t) {
			next := t.marker
			next.state = stateGone
			_, text, _ := strings.Cut(t.Body, "\n")
			folded := report.Fold("What was found", strings.TrimLeft(text, "\r\n"))
			all = append(all, revision{t, next, fmt.Sprintf("%s\n\n**No longer reported** as of %.7s.\n\n%s", &next, p.Commits.Head, folded)})
		}
	}
	return all
}

// lookedAgain says whether the run could have found a thread's finding. If not, its
// silence closes nothing.
func (p *publisher) lookedAgain(t *thread) bool {
	switch {
	case p.Report.Failure != nil || slices.ContainsFunc(p.Report.Evidence, func(s review.Source) bool { return s.Fault }):
		return false
	case t.finder == byCheck:
		return true
	}
	i := slices.IndexFunc(p.Report.Files, func(f report.File) bool { return f.Path == t.Path || f.OldPath == t.Path })
	return i < 0 || p.Report.Files[i].State == review.FileReviewed
}
