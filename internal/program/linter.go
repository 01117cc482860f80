package program

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// lint turns the diagnostics that are about the change into findings.
func (r *run) lint(ctx context.Context) (*review.Result, error) {
	remains := slices.ContainsFunc(r.Evidence.Documents, func(d review.Document) bool { return d.Change != review.Deleted })
	format := formats[r.program.Format]
	if !remains && !format.compares {
		return &review.Result{}, nil
	}
	code, err := r.execute(ctx)
	if err != nil {
		return nil, err
	}
	if code != 0 && !slices.Contains(r.program.ExitCodes, code) {
		return nil, r.fault("it failed with exit code %d", code)
	}
	output, err := r.read(stdoutFile)
	var diagnostics []diagnostic
	if err == nil && len(bytes.TrimSpace(output)) > 0 {
		diagnostics, err = format.parse(output)
	}
	switch {
	case err != nil:
		return nil, r.fault("its output is not %s (%s)", r.program.Format, err)
	case code != 0 && len(diagnostics) == 0:
		return nil, r.fault("it exited with code %d and reported nothing", code)
	}
	result := &review.Result{}
	for _, d := range diagnostics {
		if anchor, ours := r.place(d, format.compares); ours {
			result.Findings = append(result.Findings, r.finding(d, anchor))
		}
	}
	return r.bound(result), nil
}

// place anchors a diagnostic, and reports whether the change is its cause.
func (r *run) place(d diagnostic, compares bool) (review.Anchor, bool) {
	name := strings.TrimPrefix(path.Clean(filepath.ToSlash(d.path)), filepath.ToSlash(r.path(headDir))+"/")
	document := review.FindDocument(r.Evidence.Documents, name)
	switch {
	case document == nil && compares:
		return r.Evidence.Documents[0].At(review.Head, 0, 0), true
	case document == nil:
		return review.Anchor{}, false
	}
	anchor := document.At(review.Head, d.start, d.end)
	if compares || document.Change == review.Added {
		return anchor, true
	}
	return anchor, slices.ContainsFunc(document.Hunks, func(hunk review.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line review.Line) bool {
			return line.Added() && anchor.StartLine <= line.New && line.New <= anchor.EndLine
		})
	})
}

func (r *run) finding(d diagnostic, anchor review.Anchor) review.Finding {
	rule := secrets.Mask(d.rule)
	message := cmp.Or(strings.TrimSpace(secrets.Mask(strings.ReplaceAll(d.message, r.root, ""))), rule, "The linter gave no message.")
	f := review.Finding{
		Anchor: anchor, Source: r.program.Name, Rule: rule, Origin: review.External, Tier: review.Heuristic, Scale: d.level,
		Severity: review.Suggestion, Category: review.Maintainability, Title: strings.Join(strings.Fields(message), " "), Body: message,
	}
	switch strings.ToLower(d.level) {
	case "error":
		f.Severity, f.Category, f.Blocking = review.Warning, review.Correctness, r.program.Blocking
	case "warning", "":
		f.Severity = review.Warning
	}
	return review.Identify(f)
}
