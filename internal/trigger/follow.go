package trigger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// The events that start a run.
const (
	eventPullRequest = "PullRequest"
	eventPush        = "Push"
	eventCommand     = "Command"
)

func (v *visit) follow(ctx context.Context) (err error) {
	if err := v.observe(ctx); err != nil {
		return err
	}
	if v.state, err = v.Series.Get(ctx, v.repository, v.key); err != nil {
		return err
	}
	if err := v.settleDeleted(ctx); err != nil {
		return err
	}
	if v.key.Branch != "" {
		return v.followBranch(ctx)
	}
	pull, err := v.host.PullRequest(ctx, v.key.Number)
	if err != nil {
		return err
	}
	if !pull.Open {
		return v.close(ctx)
	}
	if err := v.cancelOutdated(ctx, pull.HeadSHA); err != nil {
		return err
	}
	// A push is reviewed even if the comments cannot be read.
	return errors.Join(v.obey(ctx, &pull), v.takeApprovals(ctx, &pull), v.reviewPull(ctx, &pull))
}

// close cancels the runs, and sees to it that reopening starts one.
func (v *visit) close(ctx context.Context) error {
	if err := v.cancelOutdated(ctx, ""); err != nil {
		return err
	}
	v.pushes.Delete(v.key)
	return errors.Join(v.update(ctx, func(s *series.Series) { s.Seen = "" }), v.noteRefusal(ctx, "", ""))
}

func (v *visit) reviewPull(ctx context.Context, pull *forge.PullRequest) error {
	sighting, s, triggers := series.Sighting(pull.HeadSHA, pull.BaseRef), v.state, v.repository.Spec.Triggers
	current := v.currentRun()
	if s.Again || s.Amended > s.Applied && s.Seen == sighting && !v.busy() && (current == nil || current.Finished()) {
		return v.start(ctx, sighting, v1alpha1.RunTrigger{Event: eventCommand, Head: pull.HeadSHA, By: s.By})
	}
	dormant := s.Current.UID == "" && pull.Updated.Before(watchedSince(v.repository))
	if s.Seen == sighting || triggers == nil || !*triggers.PullRequests || dormant {
		return nil
	}
	if reason, err := v.filter(ctx, pull); err != nil || reason != "" {
		return cmp.Or(err, v.noteRefusal(ctx, pull.HeadSHA, reason))
	}
	if s.Seen == "" {
		return v.start(ctx, sighting, v1alpha1.RunTrigger{Event: eventPullRequest, Head: pull.HeadSHA})
	}
	return v.startOnceSettled(ctx, sighting, pull.HeadSHA)
}

// busy reports whether a run of the series is at work, or about to be.
func (v *visit) busy() bool {
	return slices.ContainsFunc(v.runs, func(run *v1alpha1.ReviewRun) bool {
		return !run.Finished() && run.Status.Gate == "" && !run.Spec.Cancel
	})
}

func (v *visit) followBranch(ctx context.Context) error {
	heads, err := v.host.Branches(ctx)
	if err != nil {
		return err
	}
	head := heads[v.key.Branch]
	if err := v.cancelOutdated(ctx, head); err != nil || head == "" || !watches(&v.repository.Spec, v.key.Branch) {
		return err
	}
	switch sighting := series.Sighting(head, ""); {
	case v.state.Base == "" || v.state.Base == head:
		return v.update(ctx, func(s *series.Series) { s.Base, s.Seen = head, sighting })
	case v.state.Seen != sighting:
		return v.startOnceSettled(ctx, sighting, head)
	}
	return nil
}

type push struct {
	sighting string
	at       time.Time
}

// startOnceSettled waits until a head has stood for a while. After a restart it waits anew, so no push is dropped.
func (v *visit) startOnceSettled(ctx context.Context, sighting, head string) error {
	stored, _ := v.pushes.Load(v.key)
	latest, _ := stored.(push)
	if latest.sighting != sighting {
		latest = push{sighting, v.Clock.Now()}
		v.pushes.Store(v.key, latest)
	}
	if v.requeue = v.repository.Spec.Triggers.Debounce.Duration - v.Clock.Since(latest.at); v.requeue > 0 {
		return nil
	}
	v.requeue = 0
	return v.start(ctx, sighting, v1alpha1.RunTrigger{Event: eventPush, Head: head})
}

// start creates a run, and then records that. The name follows from the record, so a repeat joins the same run.
func (v *visit) start(ctx context.Context, sighting string, cause v1alpha1.RunTrigger) error {
	subject := strconv.FormatInt(v.key.Number, 10)
	if v.key.Branch != "" {
		subject = "branch"
	}
	unique := review.Digest(string(v.repository.UID), subject, v.key.Branch, sighting, strconv.Itoa(v.state.Started))[:6]
	run := &v1alpha1.ReviewRun{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: v.key.Namespace, Name: owned.Fit(v.repository.Name, "-"+subject+"-"+unique),
			OwnerReferences: []metav1.OwnerReference{series.Owner(v.repository)},
		},
		Spec: v1alpha1.ReviewRunSpec{Repository: v.key.Repository, PullRequest: v.key.Number, Branch: v.key.Branch, Trigger: &cause},
	}
	if err := client.IgnoreAlreadyExists(v.client.Create(ctx, run)); err != nil {
		return fmt.Errorf("creating a run: %w", err)
	}
	v.pushes.Delete(v.key)
	before := v.state
	err := v.update(ctx, func(s *series.Series) {
		// The run may have been admitted already, at a later head.
		if s.Current.UID == before.Current.UID {
			s.Seen = sighting
		}
		s.Started, s.Again, s.Applied = before.Started+1, false, max(s.Applied, before.Amended)
	})
	return errors.Join(err, v.noteRefusal(ctx, "", ""))
}

// cancelOutdated cancels the triggered runs whose head the forge no longer shows, or whose place another has taken.
func (v *visit) cancelOutdated(ctx context.Context, head string) error {
	for _, run := range v.runs {
		if run.Spec.Trigger == nil || run.Finished() || run.Spec.Cancel {
			continue
		}
		wanted := run.Status.StartTime == nil && run.Spec.Trigger.Head == head
		if run.UID == v.state.Current.UID {
			wanted = v.state.Current.Head == head
		}
		if wanted {
			continue
		}
		if err := owned.Cancel(ctx, v.client, run); err != nil {
			return err
		}
	}
	return nil
}

// takeApprovals lets a maintainer's own approval of this head decide the gate that is open.
// It does not decide the publish gate, which asks them to read the findings.
func (v *visit) takeApprovals(ctx context.Context, pull *forge.PullRequest) error {
	run := v.currentRun()
	if run == nil || run.Status.Gate == "" || run.Status.Gate == string(review.GatePublish) ||
		v.state.Current.Head != pull.HeadSHA || v.repository.Spec.SecretRef == nil {
		return nil
	}
	approvers, err := v.host.Approvers(ctx, v.key.Number, pull.HeadSHA)
	if err != nil || len(approvers) == 0 {
		return err
	}
	return v.decide(ctx, run, series.Decision{Decision: review.Approved, By: review.ForgeUser + approvers[0].Login})
}

// decide hands a run the first decision on its open gate.
func (v *visit) decide(ctx context.Context, run *v1alpha1.ReviewRun, decision series.Decision) error {
	defer v.Ledger.Wake(ctx, run)
	gate := review.Gate(run.Status.Gate)
	return v.update(ctx, func(s *series.Series) {
		if _, decided := s.Decisions[gate]; !decided && s.Current.UID == run.UID {
			s.Decisions = with(s.Decisions, gate, decision)
		}
	})
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
