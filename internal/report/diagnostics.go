package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// This file holds what the formats for other tools share.

type object = map[string]any

// diagnostic is a finding, or anything else that needs attention, at a line of the head.
type diagnostic struct {
	review.Finding
	// rule names its kind, and key is its fingerprint, unique in the report.
	rule, key string
}

// diagnostics also lists what was not read, so that an empty list always means a clean change.
func (r *Report) diagnostics() []diagnostic {
	var all []diagnostic
	seen := map[string]int{}
	add := func(f review.Finding, rule string) {
		seen[f.Fingerprint]++
		f.Path = cmp.Or(f.Path, ".assay.yaml") // each of these formats demands a file
		if f.Side == review.Base || f.StartLine == 0 {
			f.StartLine = r.headLine(&f)
			f.EndLine, f.Replacement = f.StartLine, nil
		}
		all = append(all, diagnostic{f, rule, fmt.Sprintf("%s:%d", f.Fingerprint, seen[f.Fingerprint])})
	}
	for i := range r.Findings {
		f := &r.Findings[i].Finding
		add(*f, f.Source+"/"+cmp.Or(f.Rule, strings.ToLower(string(f.Category))))
	}
	gaps := slices.DeleteFunc(slices.Clone(r.Attention), func(a review.Attention) bool { return a.Finding != "" })
	if r.Verdict == "" {
		gaps = append(gaps, review.Attention{Message: cmp.Or(r.Failure, &review.Failure{Message: "The review is not complete"}).Message})
	}
	for _, gap := range gaps {
		add(review.Identify(review.Finding{Anchor: review.Anchor{Path: gap.Path}, Severity: review.Warning, Title: "Not fully reviewed", Body: gap.Message}), "assay/unread")
	}
	return all
}

// headLine says where in the head a finding about removed lines, or about a whole file, stands.
func (r *Report) headLine(f *review.Finding) int {
	line := 1
	for i := range r.Files {
		if r.Files[i].Path != f.Path {
			continue
		}
		for _, edit := range r.Files[i].Edits {
			if edit.OldStart <= f.StartLine {
				line = max(edit.NewStart, 1)
			}
		}
	}
	return line
}

func (d *diagnostic) message() string { return Printable(d.Title + "\n\n" + d.Body) }
