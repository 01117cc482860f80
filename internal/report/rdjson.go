package report

import (
	"assay.dev/assay/internal/review"
)

var rdSeverities = map[review.Severity]string{review.Critical: "ERROR", review.Warning: "WARNING", review.Suggestion: "INFO", review.Nitpick: "INFO"}

func renderRDJSON(r *Report, _ Display) (string, error) {
	items := []object{}
	for _, d := range r.diagnostics() {
		lines := object{"start": object{"line": d.StartLine}, "end": object{"line": d.EndLine}}
		item := object{"message": d.message(), "severity": rdSeverities[d.Severity], "code": object{"value": d.rule}, "location": object{"path": d.Path, "range": lines}}
		if d.Replacement != nil {
			item["suggestions"] = []object{{"range": lines, "text": *d.Replacement}}
		}
		items = append(items, item)
	}
	return JSON(object{"source": object{"name": "assay"}, "diagnostics": items})
}
