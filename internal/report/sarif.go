package report

import (
	"net/url"
	"strings"

	"assay.dev/assay/internal/review"
)

var sarifLevels = map[review.Severity]string{review.Critical: "error", review.Warning: "warning", review.Suggestion: "note", review.Nitpick: "note"}

// sarifEscaper keeps a message from holding links and placeholders.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func renderSARIF(r *Report, _ Display) (string, error) {
	rules, results, known := []object{}, []object{}, map[string]bool{}
	for _, d := range r.diagnostics() {
		if !known[d.rule] {
			known[d.rule] = true
			text := object{"text": "Assay: " + d.rule}
			rules = append(rules, object{"id": d.rule, "shortDescription": text, "fullDescription": text, "help": text})
		}
		file, region := object{"uri": (&url.URL{Path: d.Path}).String()}, object{"startLine": d.StartLine, "endLine": d.EndLine}
		result := object{
			"ruleId": d.rule, "level": sarifLevels[d.Severity], "message": object{"text": sarifEscaper.Replace(d.message())},
			"locations":           []object{{"physicalLocation": object{"artifactLocation": file, "region": region}}},
			"partialFingerprints": object{"primaryLocationLineHash": d.key},
		}
		if d.Replacement != nil {
			replacement := object{"deletedRegion": region, "insertedContent": object{"text": *d.Replacement}}
			result["fixes"] = []object{{"artifactChanges": []object{{"artifactLocation": file, "replacements": []object{replacement}}}}}
		}
		results = append(results, result)
	}
	return JSON(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{{
		"tool": object{"driver": object{"name": "Assay", "rules": rules}}, "results": results, "invocations": []object{{"executionSuccessful": r.Verdict != ""}},
	}}})
}
