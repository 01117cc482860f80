// Package publish puts a review on a pull request, and tells others of it.
//
// It keeps no state. Each call reads what the forge shows and writes only the
// difference, so it may be repeated, or killed between any two calls. One pull
// request must have one caller at a time.
package publish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Input is how a run stands.
type Input struct {
	// Report is nil until the run's tasks are over.
	Report *report.Report
	// Number is the pull request's, or 0 for a watched branch, which gets only a status.
	Number int64
	// Commits needs only Head while there is no Report.
	Commits  review.Commits
	Standing Standing
	// MaxInline is the most open threads that Assay keeps on the pull request.
	MaxInline int
	// Withheld keeps the findings and the verdict off the forge.
	Withheld bool
	// Commands is true if something reads the commands that people comment.
	Commands bool
}

// shown is the report, if the forge may see it.
func (in *Input) shown() *report.Report {
	if in.Withheld || in.Standing.Stage == Reviewing || in.Standing.Stage == Cancelled {
		return nil
	}
	return in.Report
}

// Publish makes the forge show the run, and returns each finding's placement by its
// ID. After an error that is forge.Temporary, call it again.
func Publish(ctx context.Context, host forge.Forge, in Input) (map[string]review.Placement, error) {
	if in.Number == 0 {
		return in.unplaced(""), setStatus(ctx, host, in.Commits.Head, in.status())
	}
	pr, err := host.PullRequest(ctx, in.Number)
	if err != nil {
		return nil, err
	}
	p := &publisher{Input: in, host: host, pr: pr}
	// The conversation belongs to the run of the present head.
	placements := in.unplaced(review.SuppressedStale)
	if pr.HeadSHA == in.Commits.Head {
		placements, err = p.converse(ctx)
	}
	if forge.RetryAfter(err) > 0 {
		return nil, err
	}
	// Even if the comments failed, no earlier status may stand for this run.
	status := in.status()
	status.URL, status.Ref = pr.URL, pr.HeadRef
	if err = cmp.Or(setStatus(ctx, host, in.Commits.Head, status), err); err != nil {
		return nil, err
	}
	return placements, nil
}

// Abandon shows the run of that head as cancelled, if the forge still shows it as pending.
func Abandon(ctx context.Context, host forge.Forge, number int64, head string) error {
	in := Input{Number: number, Commits: review.Commits{Head: head}, Standing: Standing{Stage: Cancelled}}
	statuses, err := host.Statuses(ctx, head)
	if slices.ContainsFunc(statuses, func(s forge.Status) bool { return s.Name == in.status().Name && s.State == forge.Pending }) {
		_, err = Publish(ctx, host, in)
	}
	return err
}

// unplaced says of every finding that it is not on the forge.
func (in *Input) unplaced(reason review.Suppression) map[string]review.Placement {
	if in.shown() == nil {
		reason = review.SuppressedWithheld
	}
	placements := map[string]review.Placement{}
	for _, f := range judged(in.Report) {
		placements[f.ID] = review.Placement{Place: review.PlaceNone, Reason: reason}
	}
	return placements
}

// judged lists a report's open findings, gravest first, and then the closed ones.
func judged(r *report.Report) []review.Judged {
	if r == nil {
		return nil
	}
	all := make([]review.Judged, len(r.Findings))
	for i := range r.Findings {
		all[i] = r.Findings[i].Judged
	}
	return append(all, r.Closed...)
}

// publisher is one call of Publish, on the pull request's present head.
type publisher struct {
	Input
	host forge.Forge
	pr   forge.PullRequest
	// summary is nil while there is none.
	summary *forge.Comment
	index   *Index
	// files are the report's, by path.
	files map[string]report.File
	// refused holds the findings whose notes the forge would not take.
	refused map[string]bool
}

func (p *publisher) converse(ctx context.Context) (map[string]review.Placement, error) {
	if err := p.look(ctx); err != nil {
		return nil, err
	}
	if p.shown() == nil {
		return p.unplaced(review.SuppressedWithheld), p.writeNotice(ctx)
	}
	p.files, p.refused = map[string]report.File{}, map[string]bool{}
	for _, file := range p.Report.Files {
		p.files[file.Path] = file
	}
	if p.summary == nil { // it goes above the threads
		if err := p.writeSummary(ctx, p.plan().placements); err != nil {
			return nil, err
		}
	}
	if err := p.updateThreads(ctx); err != nil {
		return nil, err
	}
	if err := p.openThreads(ctx); err != nil {
		return nil, err
	}
	placements := p.plan().placements
	return placements, p.writeSummary(ctx, placements)
}

// look reads what is on the pull request now.
func (p *publisher) look(ctx context.Context) error {
	comments, err := p.host.Comments(ctx, p.Number)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(comments, func(c forge.Comment) bool { return markerOf(c).kind == kindSummary }); i >= 0 {
		p.summary = &comments[i]
	}
	p.index = NewIndex(judged(p.Report), comments)
	return nil
}

// divider sets a notice apart from the report below it.
const divider = "\n" + forge.Signature + "report -->\n"

func (p *publisher) writeSummary(ctx context.Context, placements map[string]review.Placement) error {
	posting := report.Posting{ShortIDs: p.index.shortIDs, Threads: map[string]string{}, CodeURL: p.codeURL}
	if !p.Commands {
		posting.ShortIDs = nil
	}
	posting.Headline, posting.Standing = p.Standing.remark(p.Report.Verdict)
	for id, placement := range placements {
		if placement.Place == review.PlaceInline {
			posting.Threads[id] = placement.URL
		}
	}
	return p.putSummary(ctx, divider+"\n"+p.Report.Summary(posting))
}

// writeNotice says why there is no report. It keeps an earlier one, marked as such,
// and starts no comment unless a person needs to know: each is an email to many.
func (p *publisher) writeNotice(ctx context.Context) error {
	headline, advice := p.Standing.notice()
	if p.summary == nil && (p.Standing.Stage == Reviewing || p.Standing.Stage == Cancelled) {
		return nil
	}
	text := "\n\n### Assay: " + headline + "\n\n" + advice
	if p.summary != nil {
		if _, earlier, ok := strings.Cut(strings.ReplaceAll(p.summary.Body, "\r\n", "\n"), divider); ok {
			text = "\n\n> **" + headline + ".** " + strings.TrimSpace(advice+" What follows is an earlier review.") + "\n" + divider + earlier
		}
	}
	return p.putSummary(ctx, text)
}

func (p *publisher) putSummary(ctx context.Context, text string) error {
	mark := marker{kind: kindSummary, text: digest(text)}
	body := mark.String() + strings.TrimRight(text, "\n")
	if p.summary == nil {
		posted, err := p.host.Post(ctx, p.Number, body)
		posted.Ours, p.summary = true, &posted
		return err
	}
	if markerOf(*p.summary) == mark {
		return nil
	}
	return p.host.Edit(ctx, p.Number, *p.summary, body)
}

func (p *publisher) codeURL(at review.Anchor) string {
	if at.Side == review.Base {
		return p.pr.FileURL(p.Commits.MergeBase, cmp.Or(p.files[at.Path].OldPath, at.Path), at.StartLine)
	}
	return p.pr.FileURL(p.Commits.Head, at.Path, at.StartLine)
}
