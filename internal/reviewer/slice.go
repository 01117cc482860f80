package reviewer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// maxCuts bounds the splits for answers that are cut short. Each such answer is
// paid for in full, and a model that loops would do so on every piece.
const maxCuts = 2

var errNoRoom = review.Fail(review.ContextOverflow,
	"even one line of the change does not fit the model's context window; enlarge the window, or exclude the file if it is generated")

// sliceReview reads a slice in as few batches as the model allows.
type sliceReview struct {
	client   model.Client
	settings *review.Settings
	role     role
	tools    *toolbox
	// tooLarge is the fewest tokens known to overflow. No more are sent again.
	tooLarge int
	result   review.Result
	failures map[string]*review.Failure
}

// readSlice has one reader read a part of the task's evidence.
func (j *assignment) readSlice(ctx context.Context, b *brief, slice review.Slice, evidence task.Evidence) (review.Result, error) {
	s := sliceReview{
		client: j.Model, settings: &j.spec.Settings, role: b.role(&j.spec.Settings, &evidence),
		tools:    &toolbox{documents: j.Evidence.Documents, snapshot: j.Snapshot, outline: j.Outline, library: b.library},
		tooLarge: math.MaxInt, failures: map[string]*review.Failure{},
	}
	if len(evidence.Documents) > 0 {
		if err := s.review(ctx, batch{Evidence: evidence, brief: b, outputTokens: b.Model.MaxOutputTokens}); err != nil {
			return review.Result{}, err
		}
	}
	for _, path := range slice.Paths() {
		if review.FindDocument(evidence.Documents, path) == nil {
			s.failures[path] = review.Fail(review.TaskFailed, "the evidence lacks the file; run the review again")
		}
		s.result.Files = append(s.result.Files, review.Reading{Path: path, Failure: s.failures[path]})
	}
	return s.result, nil
}

func (s *sliceReview) review(ctx context.Context, b batch) error {
	r, err := s.read(ctx, b)
	if err != nil && !isFailure(err) {
		return err
	}
	pieces := smaller(b, err)
	if pieces == nil {
		s.keep(r, err)
	}
	for _, piece := range pieces {
		if err := s.review(ctx, piece); err != nil {
			return err
		}
	}
	return nil
}

func (s *sliceReview) read(ctx context.Context, b batch) (*reading, error) {
	prompt := b.prompt()
	size := review.EstimateTokens(len(prompt)) + b.outputTokens
	start := newConversation(s.client, b.Model, s.role)
	start.request.MaxOutputTokens = b.outputTokens
	if !b.bare && s.settings.ToolSteps > 0 {
		start.offer(s.tools, s.settings.ToolSteps)
		size += toolTokens
	}
	if size >= s.tooLarge {
		return &reading{batch: b}, cmp.Or[error](ctx.Err(), errNoRoom)
	}
	return hold(start, func(c *conversation) (*reading, error) {
		r, err := read(ctx, c, b, prompt)
		if !failedFor(err, review.ContextOverflow) {
			return r, err
		}
		if len(c.request.Messages) == 1 {
			s.tooLarge = size
		}
		return r, errNoRoom
	})
}

// smaller returns the batches to try in place of one that failed, if any may work.
func smaller(b batch, err error) []batch {
	switch {
	case errors.Is(err, errNoRoom):
		return b.shrink()
	case errors.Is(err, errCutShort) && b.cuts < maxCuts:
		b.cuts++
		return b.halve()
	}
	return nil
}

// keep adds a reading to the result. A file fails if any piece of it does.
func (s *sliceReview) keep(r *reading, err error) {
	for _, path := range r.unread() {
		s.failures[path] = cmp.Or(s.failures[path], review.AsFailure(err))
	}
	s.result.Summary = cmp.Or(s.result.Summary, review.Clip(r.summary, review.MaxMessage))
	for _, finding := range r.findings {
		// Of two with one ID, the assessment keeps the graver.
		if !slices.ContainsFunc(s.result.Findings, func(f review.Finding) bool { return f.ID == finding.ID && rewords(&f, &finding) }) {
			s.result.Findings = append(s.result.Findings, finding)
		}
	}
	s.result.Alerts, s.result.Withheld = append(s.result.Alerts, r.alerts...), s.result.Withheld+r.withheld
	for _, e := range r.refused {
		s.result.Dropped.Add(e.serious)
	}
}
