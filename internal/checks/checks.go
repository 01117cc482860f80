package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"assay.dev/assay/internal/review"
)

// check is one built-in check.
type check struct {
	// source names the check in findings and in the manifest.
	source string
	tier   review.Tier
	run    func(ctx context.Context, change *Change) (result, error)
}

// result is what a check found. It counts even beside an error.
type result struct {
	// findings need no Source, Tier or identity, and their text need not be masked.
	findings []review.Finding
	// sources are the check's own entries in the evidence manifest.
	sources []review.Source
}

var builtIn = []check{
	{source: "syntax", tier: review.Deterministic, run: checkSyntax},
	{source: "schema", tier: review.Deterministic, run: checkSchemas},
	{source: "rules", tier: review.Deterministic, run: checkRules},
	{source: "secrets", tier: review.Heuristic, run: checkSecrets},
	{source: "triggers", tier: review.Heuristic, run: checkTriggers},
	{source: "permissions", tier: review.Heuristic, run: checkPermissions},
	{source: sourceDependencies, tier: review.Heuristic, run: checkDependencies},
	{source: "actionlint", tier: review.Heuristic, run: checkWorkflows},
	{source: "history", tier: review.Heuristic, run: checkHistory},
	{source: string(review.KindConsumers), tier: review.Heuristic, run: checkChangelog},
}

// Run runs every check. A check that breaks is a Source with Fault, so that its
// silence is never taken for a clean result.
func Run(ctx context.Context, change *Change) ([]review.Finding, []review.Source) {
	return runAll(ctx, change, builtIn)
}

func runAll(ctx context.Context, change *Change, checks []check) ([]review.Finding, []review.Source) {
	results := make([]result, len(checks))
	var group sync.WaitGroup
	for i, c := range checks {
		group.Go(func() { results[i] = c.report(ctx, change) })
	}
	group.Wait()

	var all result
	for _, r := range results {
		all.findings = append(all.findings, r.findings...)
		all.sources = append(all.sources, r.sources...)
	}
	return all.findings, all.sources
}

// report runs the check and makes what it says fit to be stored.
func (c check) report(ctx context.Context, change *Change) result {
	r, err := guarded(func() (result, error) { return c.run(ctx, change) })
	if err != nil {
		r.sources = append(r.sources, review.Fault(c.source+" check", errors.New(change.Scanner.Mask("", err.Error()))))
	}
	mask := func(text string) string { return change.Scanner.Mask("", text) }
	for i := range r.sources {
		r.sources[i].Reason = review.Clip(mask(r.sources[i].Reason), review.MaxMessage)
	}
	for i, f := range r.findings {
		f.Source, f.Tier = c.source, c.tier
		f.Title, f.Body = mask(f.Title), mask(f.Body)
		r.findings[i] = review.Identify(f)
	}
	slices.SortFunc(r.findings, func(a, b review.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.StartLine, b.StartLine), cmp.Compare(a.ID, b.ID))
	})
	r.findings = slices.CompactFunc(r.findings, func(a, b review.Finding) bool { return a.ID == b.ID })
	return r
}

// guarded turns a panic into an error: parsers read text that anyone may have written.
func guarded[T any](run func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it crashed, which is a bug in Assay to report: %v", cause)
		}
	}()
	return run()
}
