package reviewer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// maxWithheld bounds what one answer adds to the tally.
const maxWithheld = 100

// A reading is what one conversation has made of a batch so far.
type reading struct {
	batch    batch
	summary  string
	account  review.Account
	findings []review.Finding
	refused  []entry
	alerts   []review.Alert
	withheld int
}

// read has the model review a batch, with one follow-up for whatever it left
// out or got wrong. An error concerns only the files that are still unread.
func read(ctx context.Context, c *conversation, b batch, prompt string) (*reading, error) {
	r := &reading{batch: b}
	first, err := c.ask(ctx, prompt, isList)
	if err != nil {
		return r, err
	}
	r.note(first)
	for _, e := range readEntries(first) {
		if finding, ok := r.admit(e); ok {
			r.findings = append(r.findings, finding)
		}
	}
	if len(r.unread()) == 0 && len(r.refused) == 0 {
		return r, nil
	}
	c.reformatted = true // the follow-up is the last chance
	second, err := c.ask(ctx, r.mending(), isList)
	if err == nil {
		r.note(second)
		r.repair(readEntries(second))
	}
	switch {
	case err != nil && !isFailure(err):
		return r, err
	case len(r.unread()) == 0:
		return r, nil
	case err == nil || failedFor(err, review.UnusableAnswer, review.IncompleteAnswer, review.ContextOverflow):
		return r, r.incomplete()
	}
	return r, err
}

// note adds an answer's account to what the model has said before.
func (r *reading) note(a answer) {
	fill := func(field *string, key string) { *field = cmp.Or(*field, strings.TrimSpace(a.text(key))) }
	fill(&r.summary, "summary")
	fill(&r.account.BlastRadius, "blast_radius")
	fill(&r.account.Tests, "tests")
	fill(&r.account.GuardSymmetry, "guard_symmetry")
	withheld, _ := strconv.Atoi(a.text("withheld")) // it is only a tally
	r.withheld = max(r.withheld, min(withheld, maxWithheld))
	r.alerts = append(r.alerts, r.batch.readAlerts(a)...)
	files, _ := a["files"].([]any)
	for _, file := range files {
		path, _ := file.(string)
		if document := review.FindDocument(r.batch.Documents, path); document != nil {
			r.account.Files = append(r.account.Files, document.Path)
		}
	}
}

// unread lists the files that do not pass the completeness gate.
func (r *reading) unread() []string {
	files, topics := r.account.Gaps(r.batch.paths())
	if len(topics) > 0 {
		return r.batch.paths()
	}
	return files
}

func (r *reading) incomplete() error {
	omitted := "the file"
	if _, topics := r.account.Gaps(nil); len(topics) > 0 {
		omitted = strings.Join(topics, ", ")
	}
	return review.Fail(review.IncompleteAnswer,
		"the model's answer left out %s, and asking again did not help; use a more capable model or lower slices.maxTokens", omitted)
}

func (r *reading) mending() string {
	files, topics := r.account.Gaps(r.batch.paths())
	return fill("mend.tmpl", map[string]any{"Files": files, "Topics": topics, "Refused": r.refused})
}

// admit returns an entry's finding, or notes why it is refused.
func (r *reading) admit(e entry) (review.Finding, bool) {
	var finding review.Finding
	if finding, e.Problem = r.batch.admit(&e); e.Problem != nil {
		r.refused = append(r.refused, e)
	}
	return finding, e.Problem == nil
}

// repair takes the entries of a follow-up. A refused entry stays refused unless
// one of them restates it, and a serious one keeps its weight.
func (r *reading) repair(entries []entry) {
	open, recorded := r.refused, r.findings
	r.refused = nil
	for _, e := range entries {
		again, _ := r.batch.admit(&e)
		if slices.ContainsFunc(recorded, func(f review.Finding) bool { return f.ID == again.ID }) {
			continue
		}
		i := slices.IndexFunc(open, func(o entry) bool { return e.restates(&o) })
		if i >= 0 {
			e.serious = e.serious || open[i].serious
			if was := open[i].Claim; was.Serious() {
				e.Severity, e.Category, e.Trigger = was.Severity, was.Category, was.Trigger
			}
			open = slices.Delete(open, i, i+1)
		}
		finding, ok := r.admit(e)
		if ok && (i >= 0 || !slices.ContainsFunc(recorded, func(f review.Finding) bool { return rewords(&finding, &f) })) {
			r.findings = append(r.findings, finding)
		}
	}
	r.refused = append(r.refused, open...)
}

// rewords reports whether two findings differ only in their words.
func rewords(a, b *review.Finding) bool {
	return a.Anchor == b.Anchor && a.Severity == b.Severity && a.Category == b.Category && a.Trigger == b.Trigger
}
