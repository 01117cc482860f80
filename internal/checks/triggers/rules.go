package triggers

import "assay.dev/assay/internal/review"

// Rules is the finding for a change to the file that holds the review rules.
func Rules(doc *review.Document) review.Finding {
	verb := map[review.ChangeKind]string{
		review.Added: "adds", review.Modified: "changes", review.Deleted: "deletes", review.Renamed: "renames",
	}[doc.Change]
	return review.Finding{
		Anchor: firstChange(doc), Severity: review.Suggestion, Category: review.Security,
		Trigger: review.TriggerRules, Rule: string(review.TriggerRules),
		Title: "Judge the review rules: this " + verb + " the file that holds them",
		Body: "This review follows the rules of the base branch, and later reviews will follow these. " +
			"Check that nothing is excluded, allowed or exempted that should be read.",
	}
}

func firstChange(doc *review.Document) review.Anchor {
	for _, hunk := range doc.Hunks {
		for _, line := range hunk.Lines {
			if line.Added() {
				return doc.At(review.Head, line.New, line.New)
			}
		}
	}
	return wholeFile(doc)
}
