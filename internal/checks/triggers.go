package checks

import (
	"context"
	"slices"

	"assay.dev/assay/internal/checks/triggers"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// maxPerTrigger bounds one trigger's findings. One is enough to call a person.
const maxPerTrigger = 20

func checkTriggers(_ context.Context, change *Change) (result, error) {
	var findings []review.Finding
	var files []triggers.File
	byPath := map[string]File{}
	for _, file := range change.Files {
		byPath[file.Path] = file
		if file.Path == rules.FileName || file.OldPath == rules.FileName {
			findings = append(findings, triggers.Rules(file.Document))
		}
		if !isAuxiliary(file.Path) || file.OldPath != "" && !isAuxiliary(file.OldPath) {
			files = append(files, triggers.File{Document: file.Document, Skipped: file.Skipped})
		}
	}
	for _, f := range triggers.Find(files) {
		old := byPath[f.Path].OldPath
		if !change.Rules.Exempt(f.Trigger, f.Path) || old != "" && !change.Rules.Exempt(f.Trigger, old) {
			findings = append(findings, f)
		}
	}
	for _, file := range change.Files {
		names := change.Rules.Sensitive(file.Path)
		if file.OldPath != "" {
			names = slices.Concat(names, change.Rules.Sensitive(file.OldPath))
		}
		for _, name := range names {
			findings = append(findings, triggers.Declared(name, file.Document))
		}
	}
	return result{findings: boundTriggers(findings)}, nil
}

// boundTriggers keeps the first finding for each trigger and file, and the gravest of a trigger's files.
func boundTriggers(findings []review.Finding) []review.Finding {
	seen := map[[2]string]bool{}
	findings = slices.DeleteFunc(findings, func(f review.Finding) bool {
		key := [2]string{string(f.Trigger), f.Path}
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
	return bound(findings, maxPerTrigger, func(f review.Finding) string { return string(f.Trigger) })
}
