package reviewer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/review"
)

// parallelReadings bounds one task. The gateway bounds the endpoint.
const parallelReadings = 8

// inParallel does n readings, and returns their results in order.
func inParallel(ctx context.Context, n int, read func(ctx context.Context, i int) (review.Result, error)) ([]review.Result, error) {
	results := make([]review.Result, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReadings)
	for i := range n {
		group.Go(func() (err error) {
			results[i], err = read(ctx, i)
			return err
		})
	}
	return results, group.Wait()
}

// review has each reviewer read the slice, blind to the others. A file is read if
// any of them read it, and one that failed is disclosed.
func (j *assignment) review(ctx context.Context) (review.Result, error) {
	settings := &j.spec.Settings
	panel := settings.Isolated
	if len(panel) == 0 {
		panel = []review.Reviewer{{Name: review.SourceReviewer, Model: settings.Reviewer}}
	}
	var shelf *library
	if settings.Knowledge {
		shelf = openLibrary(ctx, j.Knowledge)
	}
	results, err := inParallel(ctx, len(panel), func(ctx context.Context, i int) (review.Result, error) {
		return j.readClosely(ctx, &brief{Reviewer: panel[i], roster: j.spec.Roster, library: shelf})
	})
	if err != nil {
		return review.Result{}, err
	}
	all := review.Result{Files: slices.Clone(results[0].Files), Sources: shelf.sources()}
	for i := range results {
		absorb(&all, &results[i])
		for k, reading := range results[i].Files {
			if reading.Failure == nil {
				all.Files[k] = reading
			}
		}
		if cause := results[i].Unread(); cause != nil && len(panel) > 1 {
			all.Sources = append(all.Sources, review.Source{Name: "reviewer " + panel[i].Name, State: review.Missing, Reason: cause.Message})
		}
	}
	all.Alerts = all.Alerts[:min(len(all.Alerts), maxAlerts)]
	return all, nil
}

// readClosely reads the slice as a whole and, in a deep review, each file alone too.
func (j *assignment) readClosely(ctx context.Context, b *brief) (review.Result, error) {
	slice := j.spec.Slice
	if !j.spec.Settings.Deep || !slice.Demanding() {
		return j.readSlice(ctx, b, slice, j.Evidence)
	}
	paths := slice.Paths()
	passes, err := inParallel(ctx, 1+len(paths), func(ctx context.Context, i int) (review.Result, error) {
		if i == 0 {
			return j.readSlice(ctx, b, slice, j.Evidence)
		}
		return j.readFiles(ctx, b, paths[i-1:i])
	})
	if err != nil {
		return review.Result{}, err
	}
	whole := passes[0]
	for i := range passes[1:] {
		pass := &passes[i+1]
		pass.Findings = slices.DeleteFunc(pass.Findings, func(f review.Finding) bool {
			return slices.ContainsFunc(whole.Findings, func(known review.Finding) bool { return rewords(&known, &f) })
		})
		absorb(&whole, pass)
		if cause := pass.Unread(); cause != nil && len(whole.Sources) == 0 {
			whole.Sources = []review.Source{{Name: "deep review", State: review.Partial, Reason: cause.Message}}
		}
	}
	return whole, nil
}

// readFiles reads some of the task's files.
func (j *assignment) readFiles(ctx context.Context, b *brief, paths []string) (review.Result, error) {
	var slice review.Slice
	for _, path := range paths {
		slice.Parts = append(slice.Parts, review.Part{Path: path, To: math.MaxInt})
	}
	return j.readSlice(ctx, b, slice, j.Evidence.For(slice))
}

// absorb adds to a result all that another says, but for which files it read.
func absorb(into, from *review.Result) {
	into.Summary = cmp.Or(into.Summary, from.Summary)
	into.Findings, into.Sources = append(into.Findings, from.Findings...), append(into.Sources, from.Sources...)
	into.Dropped.Total += from.Dropped.Total
	into.Dropped.Serious += from.Dropped.Serious
	into.Withheld += from.Withheld
	for _, alert := range from.Alerts {
		if !slices.Contains(into.Alerts, alert) {
			into.Alerts = append(into.Alerts, alert)
		}
	}
}

// gather joins the readings of a task that accounts for no file. What it left unread is a fault.
func gather(name string, readings []review.Result) review.Result {
	var all review.Result
	for i := range readings {
		absorb(&all, &readings[i])
		if cause := readings[i].Unread(); cause != nil {
			all.Sources = []review.Source{review.Fault(name, cause)}
		}
	}
	all.Summary, all.Alerts = "", nil
	return all
}
