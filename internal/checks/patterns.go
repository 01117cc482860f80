package checks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// maxBreaches is how many findings one rule makes in one file.
const maxBreaches = 10

// checkRules holds a change to the deny and require patterns, and keeps the rules file readable.
func checkRules(ctx context.Context, change *Change) (result, error) {
	var r result
	for i := range change.Files {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		f := &change.Files[i]
		if f.Skipped || !f.hasHeadText() {
			continue
		}
		if f.Path == rules.FileName {
			r.findings = append(r.findings, brokenRules(f)...)
		}
		for _, pattern := range change.Rules.Denied(f.Path) {
			r.findings = append(r.findings, deniedLines(f, pattern)...)
		}
		for _, pattern := range change.Rules.Required(f.Path) {
			if lacksRequired(f, pattern) {
				r.findings = append(r.findings, breach(f.At(review.Head, 0, 0), pattern, "require", "The file must match"))
			}
		}
	}
	return r, nil
}

func deniedLines(f *File, pattern rules.Pattern) []review.Finding {
	var findings []review.Finding
	// A mask must neither hide a match nor make one.
	lines := strings.Split(f.RawHead, "\n")
	for _, number := range f.addedLines() {
		if len(findings) < maxBreaches && number <= len(lines) && pattern.Pattern.MatchString(strings.TrimSuffix(lines[number-1], "\r")) {
			findings = append(findings, breach(f.At(review.Head, number, number), pattern, "deny", "No added line may match"))
		}
	}
	return findings
}

// lacksRequired does not blame a change for what the file already lacked, or for an empty file.
func lacksRequired(f *File, pattern rules.Pattern) bool {
	matches := func(text string) bool { return pattern.Pattern.MatchString(strings.ReplaceAll(text, "\r\n", "\n")) }
	return f.RawHead != "" && !matches(f.RawHead) && (f.Change == review.Added || matches(f.RawBase))
}

func breach(anchor review.Anchor, pattern rules.Pattern, kind, demand string) review.Finding {
	finding := review.Finding{
		Anchor: anchor, Rule: kind + "/" + pattern.Name, Title: "The change breaks the rule " + pattern.Name,
		Body:     strings.TrimSpace(fmt.Sprintf("%s\n\n%s `%s`, says %s.", pattern.Message, demand, pattern.Pattern.Source(), rules.FileName)),
		Severity: review.Critical, Category: review.Convention,
	}
	switch pattern.Action {
	case rules.Advise:
		finding.Severity = review.Suggestion
	case rules.NeedHuman:
	default:
		finding.Blocking = true
	}
	return finding
}

func brokenRules(f *File) []review.Finding {
	_, err := rules.Parse([]byte(f.RawHead))
	problems, _ := errors.AsType[rules.Problems](err)
	if len(problems) == 0 {
		return nil
	}
	return []review.Finding{{
		Anchor: f.At(review.Head, problems[0].Line, 0), Severity: review.Critical, Category: review.Correctness,
		Rule: "invalid", Blocking: true, Title: rules.FileName + " is not valid",
		Body: problems.Error() + "\n\nOnce merged, none of these rules would apply. Run `assay rules check` until it passes.",
	}}
}
