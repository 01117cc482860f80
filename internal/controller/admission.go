package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// admit pins the run's profile, repository and pull request, once it has a place
// among the active runs. Until then it creates nothing.
func (p *pass) admit(ctx context.Context) error {
	if p.run.Spec.Suspend {
		p.queue.leave(client.ObjectKeyFromObject(p.run))
		p.run.Status.Clocks.Wait = stopped(p.run.Status.Clocks.Wait, p.now)
		p.progress(v1alpha1.PhasePending, reasonSuspended, messageSuspended)
		return nil
	}
	admission, host, err := p.gather(ctx)
	if err != nil {
		return p.holdBack(err)
	}
	// A run asks its forge nothing while it is queued, and holds no place while it waits for a build.
	if !p.queue.enter(p.run) {
		p.run.Status.Clocks.Wait = stopped(p.run.Status.Clocks.Wait, p.now)
		p.progress(v1alpha1.PhasePending, reasonQueued, messageQueued)
		return nil
	}
	if ready, err := p.join(ctx, host, admission); err != nil || !ready {
		return p.notJoined(err)
	}
	if err := p.book.Admit(ctx, admission); err != nil {
		return p.holdBack(refusal(err))
	}
	p.run.Status.Clocks.Wait = v1alpha1.Stopwatch{}
	return nil
}

// notJoined waits out what may pass, and ends the run on what will not.
func (p *pass) notJoined(err error) error {
	if failure, known := errors.AsType[*review.Failure](err); known && !forge.Temporary(err) && failure.Reason != reasonCreateRefused {
		p.finish(&review.End{Reason: failure.Reason, Message: failure.Message})
		return nil
	}
	return p.holdBack(err)
}

// holdBack shows at once why the run cannot start, and fails it after the grace
// period. The wait lets GitOps apply a run and what it names in any order.
func (p *pass) holdBack(err error) error {
	p.queue.leave(client.ObjectKeyFromObject(p.run))
	failure, known := errors.AsType[*review.Failure](err)
	switch {
	case !known:
		return err
	case p.outOfGrace():
		p.finish(&review.End{Reason: failure.Reason, Message: failure.Message})
	default:
		p.progress(v1alpha1.PhasePending, failure.Reason, failure.Message)
	}
	return nil
}

// outOfGrace runs the wait clock, and arranges to try again ever less often.
func (p *pass) outOfGrace() bool {
	clocks := &p.run.Status.Clocks
	clocks.Wait = started(clocks.Wait, p.now)
	waited := elapsed(clocks.Wait, p.now)
	p.wakeIn(min(max(waited/8, time.Second), p.GracePeriod-waited))
	return waited >= p.GracePeriod
}

// refusal names the API server's refusal to create an object, by a quota or a
// policy, as a cause that users must see. Other errors pass.
func refusal(err error) error {
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return review.Fail(reasonCreateRefused, "%s", err)
	}
	return err
}

// gather reads and checks all that the run names. It returns the forge, if any.
func (p *pass) gather(ctx context.Context) (*ledger.Admission, forge.Forge, error) {
	spec := &p.run.Spec
	admission := &ledger.Admission{Change: profile.Change(spec)}
	vault := p.Vault.In(p.run.Namespace)
	if err := vault.CheckHosts(spec.URL); err != nil {
		return nil, nil, err
	}
	var host forge.Forge
	if spec.Repository != "" {
		var repository v1alpha1.ReviewRepository
		err := p.client.Get(ctx, client.ObjectKey{Namespace: p.run.Namespace, Name: spec.Repository}, &repository)
		if apierrors.IsNotFound(err) {
			err = review.Fail(reasonRepositoryNotFound, "ReviewRepository %q does not exist in namespace %s; create it", spec.Repository, p.run.Namespace)
		}
		if err == nil && repository.Spec.IsPattern() {
			err = review.Fail(credential.InvalidRepository, "ReviewRepository %q is a pattern; name one that it has created", spec.Repository)
		}
		if err == nil {
			host, err = openRepository(ctx, vault, &repository.Spec)
		}
		if err != nil {
			return nil, nil, err
		}
		admission.Repository = repository.Spec
		admission.Change.URL, admission.Change.CABundle, admission.Change.Proxy = repository.Spec.URL, repository.Spec.CABundle, repository.Spec.Proxy
	}
	if _, inSeries := series.Of(p.run); inSeries && host == nil {
		return nil, nil, review.Fail(credential.InvalidRepository, "ReviewRepository %q needs spec.forge to look up a pull request or a branch", spec.Repository)
	}

	admission.ProfileName = cmp.Or(spec.Profile, admission.Repository.Profile, v1alpha1.DefaultProfile)
	found, err := p.Vault.Profile(ctx, p.client, p.run.Namespace, admission.ProfileName)
	if err != nil {
		return nil, nil, err
	}
	admission.Profile = *profile.ForRun(&found.Spec, spec)
	if found.Namespace != p.run.Namespace {
		admission.SharedFrom, admission.Profile.SharedWith = found.Namespace, nil
	}
	if err := checkProfile(ctx, p.Vault.In(found.Namespace), &admission.Profile); err != nil {
		return nil, nil, err
	}
	admission.Settings, _, err = profile.Resolve(&admission.Profile)
	// One profile may serve a repository and its consumers.
	others := &admission.Settings.Consumers.Repositories
	*others = slices.DeleteFunc(slices.Clone(*others), func(name string) bool { return name == spec.Repository })
	return admission, host, err
}
