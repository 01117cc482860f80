package trigger

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

const (
	defaultPoll = time.Minute
	// safetyPoll catches a webhook that was lost.
	safetyPoll = 10 * time.Minute
)

func pollInterval(spec *v1alpha1.ReviewRepositorySpec) time.Duration {
	switch t := spec.Triggers; {
	case t != nil && t.PollInterval != nil:
		return t.PollInterval.Duration
	case t != nil && t.WebhookSecretRef != nil:
		return safetyPoll
	}
	return defaultPoll
}

// poll looks at each series that has changed since the last poll, and prunes.
func (v *visit) poll(ctx context.Context) error {
	if v.repository.Spec.IsPattern() {
		return v.syncMembers(ctx)
	}
	known, err := v.Series.List(ctx, v.repository)
	if err != nil || len(known) == 0 && v.repository.Spec.Triggers == nil {
		return err
	}
	if err := v.observe(ctx); err != nil {
		return err
	}
	open, err := v.openSeries(ctx, known)
	if err != nil {
		return err
	}
	stored, _ := v.polled.Load(v.key)
	before, _ := stored.([2]map[series.Key]string)
	v.polled.Store(v.key, [2]map[series.Key]string{open, before[0]})
	for key, shown := range open {
		// A change is looked at in two polls, because a forge's time of update is too coarse to show one right after it.
		if before[0][key] != shown || before[1][key] != shown {
			v.look(ctx, key)
		}
	}
	// An approval, or closing, need not show in a list.
	for _, run := range v.runs {
		if key, _ := series.Of(run); !run.Finished() && (run.Status.Gate != "" || open[key] == "") {
			v.look(ctx, key)
		}
	}
	return v.prune(ctx, known, open)
}

// openSeries gives, for each series that the forge shows, a text that changes when it does.
func (v *visit) openSeries(ctx context.Context, known map[series.Key]bool) (map[series.Key]string, error) {
	open, triggers := map[series.Key]string{}, v.repository.Spec.Triggers
	pulls, err := v.host.OpenPullRequests(ctx)
	if err != nil {
		return nil, err
	}
	for _, pull := range pulls {
		key := v.key
		if key.Number = pull.Number; !known[key] && (triggers == nil || pull.Updated.Before(watchedSince(v.repository))) {
			continue
		}

		open[key] = fmt.Sprint(v.repository.Generation, pull.HeadSHA, pull.Updated.Unix(), pull.Labels)
	}
	if triggers == nil || len(triggers.Branches) == 0 {
		return open, nil
	}
	heads, err := v.host.Branches(ctx)
	for branch, head := range heads {
		if key := v.key; watches(&v.repository.Spec, branch) {
			key.Branch = branch
			open[key] = head
		}
	}
	return open, err
}

func (v *visit) reportPoll(ctx context.Context, outcome error) error {
	condition := metav1.Condition{Type: v1alpha1.ConditionTriggering, Status: metav1.ConditionTrue, Reason: "Polled", ObservedGeneration: v.repository.Generation}
	if outcome != nil {
		failure := review.AsFailure(outcome)
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, string(failure.Reason), failure.Message
	}
	return v.writeStatus(ctx, func(status *v1alpha1.ReviewRepositoryStatus) {
		if v.repository.Spec.Triggers == nil {
			meta.RemoveStatusCondition(&status.Conditions, condition.Type)
		} else {
			meta.SetStatusCondition(&status.Conditions, condition)
		}
	})
}
