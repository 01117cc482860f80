package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/telemetry"
)

const (
	// publishTimeout bounds one attempt. The next goes on from where it stopped.
	publishTimeout  = 45 * time.Second
	maxPublishPause = 5 * time.Minute
	keyWebhookURL   = "url"
)

// news is what others are to be told of the run at this step.
func (p *pass) news(step *review.Step) publish.Input {
	in := publish.Input{Standing: publish.Standing{Stage: publish.Reviewing}, Withheld: p.withheld()}
	standing := &in.Standing
	switch {
	case step.Gate != "":
		standing.Stage, standing.Gate = publish.Waiting, step.Gate
	case step.End == nil:
		return in
	case step.End.Passed:
		standing.Stage = publish.Passed
	default:
		standing.Stage = publish.Failed
	}
	if decisions := p.run.Status.Decisions; step.Approval != nil {
		standing.Gate, standing.Decision, standing.By = review.GateVerdict, review.Approved, report.Person(step.Approval.By)
	} else if step.End != nil && len(decisions) > 0 {
		last := decisions[len(decisions)-1]
		standing.Gate, standing.Decision, standing.By = review.Gate(last.Gate), review.Decision(last.Decision), report.Person(last.By)
	}
	if plan := p.state.Plan(); plan != nil && len(p.state.Pending()) == 0 {
		in.Report, in.Commits = report.New(p.state, profile.HowToNameModel), plan.Commits
	} else if step.Failure != nil {
		standing.Message = step.Failure.Message
	}
	return in
}

// publish tells the forge and the webhook, unless they know. It returns the findings'
// placements if it has just learned them, and is not settled while an outage delays it.
func (p *pass) publish(ctx context.Context, in publish.Input) (placements map[string]review.Placement, settled bool, err error) {
	publication := p.run.Status.Publication
	if publication == nil || p.series == nil {
		return nil, true, nil
	}
	in.Number, in.Commits.Head, in.Commands = p.run.Spec.PullRequest, publication.Head, true
	in.MaxInline = int(*p.series.repository.Spec.Publish.MaxInline)
	content, err := json.Marshal(in)
	told := review.Digest(string(content))[:32]
	if err != nil || told == publication.Told {
		return nil, true, err
	}
	if retry := publication.RetryTime; retry != nil && retry.After(p.now) {
		p.wakeIn(retry.Sub(p.now))
		return nil, false, nil
	}
	if err := p.confirmFresh(ctx); err != nil {
		return nil, false, err
	}
	placements, err = p.deliver(ctx, &in)
	failure, known := errors.AsType[*review.Failure](err)
	if err != nil && (!known || failure.Reason != reasonSuperseded) {
		telemetry.CountPublishError(p.run.Namespace)
	}
	switch {
	case forge.Temporary(err) || errors.Is(err, context.DeadlineExceeded):
		pause := max(forge.RetryAfter(err), min(time.Second<<min(publication.Failures, 10), maxPublishPause))
		publication.Failures, publication.RetryTime = publication.Failures+1, new(metav1.NewMicroTime(p.Clock.Now().Add(pause)))
		p.setPublished(metav1.ConditionFalse, reasonRetrying, err.Error())
		p.wakeIn(pause)
		return placements, false, nil
	case known:
		p.setPublished(metav1.ConditionFalse, failure.Reason, failure.Message)
	case err != nil:
		return nil, false, err
	}
	publication.Told, publication.Failures, publication.RetryTime = told, 0, nil
	return placements, true, nil
}

// confirmFresh keeps a run that the cache shows late from being told twice.
func (p *pass) confirmFresh(ctx context.Context) error {
	var live v1alpha1.ReviewRun
	if err := p.reader.Get(ctx, client.ObjectKeyFromObject(p.run), &live); err != nil || live.ResourceVersion == p.run.ResourceVersion {
		return err
	}
	return apierrors.NewConflict(v1alpha1.GroupVersion.WithResource("reviewruns").GroupResource(), p.run.Name, errors.New("the cache is behind"))
}

func (p *pass) deliver(ctx context.Context, in *publish.Input) (placements map[string]review.Placement, err error) {
	repository, vault := p.series.repository, p.Vault.In(p.run.Namespace)
	defer p.Series.Hold(repository, p.series.Key)()
	latest, err := p.Series.Get(ctx, repository, p.series.Key)
	if err != nil {
		return nil, err
	}
	// A run of an earlier head still settles that commit's status.
	current := latest.Current.UID == p.run.UID
	if !current && latest.Current.Head == in.Commits.Head {
		return nil, review.Fail(reasonSuperseded, "The run %s publishes in place of this one", latest.Current.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	var forgeErr, webhookErr error
	if repository.Spec.PublishesToForge() {
		var host forge.Forge
		if host, forgeErr = vault.Forge(ctx, &repository.Spec); forgeErr == nil {
			placements, forgeErr = publish.Publish(ctx, host, *in)
		}
	} else if repository.Spec.Publish.WebhookSecretRef == nil {
		return nil, nil
	}
	if stage := in.Standing.Stage; current && stage != publish.Reviewing && stage != publish.Cancelled {
		webhookErr = p.sendWebhook(ctx, vault, in)
	}
	if err = cmp.Or(forgeErr, webhookErr); forge.Temporary(webhookErr) && !forge.Temporary(forgeErr) {
		err = webhookErr
	}
	if err == nil {
		p.setPublished(metav1.ConditionTrue, reasonPublished, "The latest news is published")
	}
	return placements, err
}

func (p *pass) sendWebhook(ctx context.Context, vault credential.Secrets, in *publish.Input) error {
	spec := &p.series.repository.Spec
	run := publish.Run{UID: string(p.run.UID), Name: p.run.Name, Repository: p.series.repository.Name}
	id := publish.NewPayload(run, in).ID
	if spec.Publish.WebhookSecretRef == nil || p.run.Status.Publication.Sent == id {
		return nil
	}
	values, err := vault.Values(ctx, spec.Publish.WebhookSecretRef, keyWebhookURL)
	if err != nil {
		return err
	}
	hook := publish.Webhook{URL: values[keyWebhookURL], Secret: values[credential.KeyWebhookSecret], CABundle: spec.CABundle, Proxy: spec.Proxy}
	if err = hook.Send(ctx, run, *in); err == nil {
		p.run.Status.Publication.Sent = id
	}
	return err
}

func (p *pass) setPublished(status metav1.ConditionStatus, reason review.Reason, message string) {
	setCondition(&p.run.Status.Observation, v1alpha1.ConditionPublished, status, reason, message)
}

// publishCancel follows the end, because cancelling waits for nothing.
func (p *pass) publishCancel(ctx context.Context) error {
	if p.run.Status.Phase != v1alpha1.PhaseCancelled || p.run.Status.Publication == nil {
		return nil
	}
	if err := p.observeSeries(ctx); err != nil {
		return err
	}
	_, _, err := p.publish(ctx, publish.Input{Standing: publish.Standing{Stage: publish.Cancelled}})
	return err
}

// awaitPublishing holds a run that is decided until its news is out.
func (p *pass) awaitPublishing(ctx context.Context) error {
	p.queue.leave(client.ObjectKeyFromObject(p.run))
	p.stopClocks()
	p.run.Status.Gate = ""
	cause := meta.FindStatusCondition(p.run.Status.Conditions, v1alpha1.ConditionPublished)
	p.progress(v1alpha1.PhasePublishing, reasonRetrying, "Publishing is delayed: "+cause.Message)
	return p.stopJobs(ctx, lastFinish(p.state))
}
