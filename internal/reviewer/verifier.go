package reviewer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/review"
)

const (
	// parallelVerifications bounds one task. The gateway bounds the endpoint.
	parallelVerifications = 8
	// The verifier sees this many lines on either side of a finding: wide, or
	// narrow if that overflows its window.
	wideView, narrowView = 40, 5
)

// verifier gets a second opinion on findings, each in a context of its own.
type verifier struct {
	settings *review.Settings
	in       Inputs
	tools    *toolbox
}

func (v verifier) verifyAll(ctx context.Context, findings []review.Finding) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelVerifications)
	for i := range findings {
		if f := &findings[i]; f.NeedsVerification() {
			group.Go(func() (err error) {
				f.Verification, err = v.verify(ctx, f)
				return err
			})
		}
	}
	return group.Wait()
}

func (v verifier) verify(ctx context.Context, f *review.Finding) (*review.Verification, error) {
	a, err := v.ask(ctx, f, wideView)
	if failedFor(err, review.ContextOverflow) {
		a, err = v.ask(ctx, f, narrowView)
	}
	if isFailure(err) {
		reason := review.Clip("The verifier failed: "+err.Error(), review.MaxMessage)
		return &review.Verification{Outcome: review.Unverifiable, Reason: reason}, nil
	}
	if err != nil {
		return nil, err
	}
	opinion := review.Verification{
		Outcome: review.Outcome(a.text("outcome")), Reason: a.text("reason"),
		Path: cmp.Or(a.text("path"), f.Path), Quote: a.text("quote"),
	}
	head := v.in.Evidence.ReadHead(v.in.Snapshot)
	if settled := review.Settle(opinion, head); settled.Outcome != review.Unverifiable {
		return settled, nil
	}
	opinion.Quote = stripGutter(opinion.Quote)
	return review.Settle(opinion, head), nil
}

func (v verifier) ask(ctx context.Context, f *review.Finding, radius int) (answer, error) {
	start := newConversation(v.in.Model, v.settings.Verifier, verifyRole.with("", v.in.Evidence.Language))
	if radius == wideView {
		start.offer(v.tools, v.settings.ToolSteps)
	} else {
		start.request.MaxOutputTokens = min(start.request.MaxOutputTokens, minOutputTokens)
	}
	prompt := claimPrompt(f, review.FindDocument(v.in.Evidence.Documents, f.Path), radius)
	return hold(start, func(c *conversation) (answer, error) {
		return c.ask(ctx, prompt, func(outcome any) bool { return outcome != nil })
	})
}

// claimPrompt shows a finding with the code around it. It leaves out the intent
// and the severity, which are pleas and not evidence.
func claimPrompt(f *review.Finding, document *review.Document, radius int) string {
	claim := map[string]any{"path": f.Path, "line": f.StartLine, "quote": f.Quote, "title": f.Title, "body": f.Body}
	if f.Spec.Quote != "" {
		claim["specification"] = f.Spec.Quote
	}
	hunk, line := nearest(document, f.Anchor, radius/2)
	near := *document
	near.Hunks = []review.Hunk{hunk}
	prompt := block("claim", literal(claim)) + block("change", renderDiff([]review.Document{near}))
	if f.Side == review.Head {
		line = f.StartLine
	}
	if lines := document.Head.Lines; len(lines) > 0 {
		to := min(line+f.EndLine-f.StartLine+radius, len(lines))
		from := min(max(line-radius, 1), to)
		prompt += block("code", renderCode(f.Path, from, lines[from-1:to]))
	}
	if radius == wideView {
		prompt += block("related", renderRelated([]review.Document{near}))
	}
	return prompt
}

// nearest returns the part of a hunk that is closest to an anchor, and about
// where that part is in the head.
func nearest(document *review.Document, anchor review.Anchor, radius int) (near review.Hunk, headLine int) {
	best, at := math.MaxInt, -1
	for _, hunk := range document.Hunks {
		for i, line := range hunk.Lines {
			number := line.Number(anchor.Side)
			if distance := max(number-anchor.StartLine, anchor.StartLine-number); number > 0 && distance < best {
				best, near, at = distance, hunk, i
			}
		}
	}
	headLine = headLineAt(near.Lines, at)
	near.Lines = near.Lines[max(at-radius, 0):min(at+radius+1, len(near.Lines))]
	return near, headLine
}

// headLineAt gives the head's number for a line, or for the last before it that
// was not removed.
func headLineAt(lines []review.Line, i int) int {
	for _, line := range slices.Backward(lines[:i+1]) {
		if !line.Removed() {
			return line.New
		}
	}
	return 1
}
