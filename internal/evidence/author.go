package evidence

import (
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// addAuthor masks what the author says, and admits their findings. One that cannot be
// admitted fails the review: the author can mend it, and would miss it.
func (m *material) addAuthor(author task.Author, plan *review.Plan, evidence *task.Evidence) error {
	mask := func(text string) string { return m.scanner.Mask("", text) }
	for _, note := range author.Notes {
		note.Text = review.Clip(mask(note.Text), review.MaxMessage)
		plan.Notes = append(plan.Notes, note)
	}
	for _, approach := range author.Rejected {
		evidence.Rejected = append(evidence.Rejected, mask(approach))
	}
	for i, claim := range author.Findings {
		claim.Quote, claim.Title, claim.Body = mask(claim.Quote), mask(claim.Title), mask(claim.Body)
		f, err := review.Admit(claim, review.SourceAuthor, evidence.Documents)
		if err != nil {
			return review.Fail(review.InvalidAuthorFinding, "the author's finding %d: %s", i+1, err)
		}
		f.Origin = review.ByAuthor
		plan.Findings = append(plan.Findings, f)
	}
	return nil
}
