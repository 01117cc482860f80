package report

import (
	"assay.dev/assay/internal/review"
)

var codeQualitySeverities = map[review.Severity]string{review.Critical: "critical", review.Warning: "major", review.Suggestion: "minor", review.Nitpick: "info"}

func renderCodeQuality(r *Report, _ Display) (string, error) {
	items := []object{}
	for _, d := range r.diagnostics() {
		severity := codeQualitySeverities[d.Severity]
		if d.Blocking {
			severity = "blocker"
		}
		items = append(items, object{
			"description": d.message(), "check_name": d.rule, "fingerprint": d.key, "severity": severity,
			"location": object{"path": d.Path, "lines": object{"begin": d.StartLine, "end": d.EndLine}},
		})
	}
	return JSON(items)
}
