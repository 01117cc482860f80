package checks

import (
	"fmt"
	"slices"

	"assay.dev/assay/internal/review"
)

// bound keeps the gravest findings of each kind, and the last of them counts those left out.
func bound(findings []review.Finding, limit int, kind func(review.Finding) string) []review.Finding {
	slices.SortStableFunc(findings, func(a, b review.Finding) int {
		return slices.Index(review.Severities, a.Severity) - slices.Index(review.Severities, b.Severity)
	})
	total, count := map[string]int{}, map[string]int{}
	for _, f := range findings {
		total[kind(f)]++
	}
	var kept []review.Finding
	for _, f := range findings {
		k := kind(f)
		if count[k]++; count[k] == limit && total[k] > limit {
			f.Body = fmt.Sprintf("Not listed: %s of this kind.\n\n%s", review.Count(total[k]-limit, "more finding"), f.Body)
		}
		if count[k] <= limit {
			kept = append(kept, f)
		}
	}
	return kept
}

func oneKind(review.Finding) string { return "" }
