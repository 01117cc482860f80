package trigger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/series"
)

// prune deletes old triggered runs, and then the memory of each series that is closed and has no run left.
func (v *visit) prune(ctx context.Context, known map[series.Key]bool, open map[series.Key]string) error {
	for _, run := range expired(v.runs, open, &v.repository.Spec.Retention, v.Clock.Now()) {
		if err := v.client.Delete(ctx, run, client.Preconditions{UID: &run.UID}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	for _, run := range v.runs {
		key, _ := series.Of(run)
		delete(known, key)
	}
	for key := range known {
		if open[key] == "" {
			if err := v.Series.Delete(ctx, v.repository, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// expired picks the finished, triggered runs past the retention. The last of an open series stays, for its triage.
func expired(runs []*v1alpha1.ReviewRun, open map[series.Key]string, retention *v1alpha1.Retention, now time.Time) []*v1alpha1.ReviewRun {
	finished := slices.DeleteFunc(slices.Clone(runs), func(run *v1alpha1.ReviewRun) bool { return !run.Finished() || run.Spec.Trigger == nil })
	slices.SortFunc(finished, func(a, b *v1alpha1.ReviewRun) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), b.Status.CompletionTime.Compare(a.Status.CompletionTime.Time))
	})
	var old []*v1alpha1.ReviewRun
	seen := map[series.Key]bool{}
	for i, run := range finished {
		key, _ := series.Of(run)
		if (seen[key] || open[key] == "") && (i >= int(retention.Runs) || now.Sub(run.Status.CompletionTime.Time) > retention.Age.Duration) {
			old = append(old, run)
		}
		seen[key] = true
	}
	return old
}
