package controller

import (
	"cmp"
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// maxIntent bounds a pull request's text in the admission record, in characters.
const maxIntent = 16_000

// membership is a run's series, as it stood when the pass began.
type membership struct {
	repository *v1alpha1.ReviewRepository
	*series.Series
}

// observeSeries leaves p.series nil for a run that has none, or whose repository is gone.
func (p *pass) observeSeries(ctx context.Context) (err error) {
	key, inSeries := series.Of(p.run)
	if !inSeries {
		return nil
	}
	m := &membership{repository: &v1alpha1.ReviewRepository{}}
	if err := p.client.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Repository}, m.repository); err != nil {
		return client.IgnoreNotFound(err)
	}
	if m.Series, err = p.Series.Get(ctx, m.repository, key); err == nil {
		p.series = m
	}
	return err
}

// current reports whether no later run has taken this one's place in its series.
func (p *pass) current() bool { return p.series != nil && p.series.Current.UID == p.run.UID }

// join has the forge resolve the change, and makes the run its series' current one. It
// is not ready while a required build is under way.
func (p *pass) join(ctx context.Context, host forge.Forge, admission *ledger.Admission) (ready bool, err error) {
	if p.series == nil {
		return true, nil
	}
	asking, cancel := context.WithTimeout(ctx, forgeTimeout)
	defer cancel()
	sighting, err := p.resolve(asking, host, admission)
	if err != nil {
		return false, err
	}
	if ready, err := p.checkBuilds(asking, host, admission); err != nil || !ready {
		return false, err
	}
	var earlier v1alpha1.ReviewFindingList
	if err := p.client.List(ctx, &earlier, client.InNamespace(p.run.Namespace), client.MatchingFields{indexRunUID: string(p.series.Current.UID)}); err != nil {
		return false, err
	}
	triage := map[string]review.Triage{}
	for i := range earlier.Items {
		triage[earlier.Items[i].Spec.ID] = honouredTriage(&earlier.Items[i])
	}
	defer p.Series.Hold(p.series.repository, p.series.Key)()
	begun, err := p.Series.Update(ctx, p.series.repository, p.series.Key, func(s *series.Series) {
		s.Begin(series.Run{Name: p.run.Name, UID: p.run.UID, Head: admission.Change.Head}, sighting, triage)
	})
	if err != nil {
		return false, refusal(err)
	}
	p.series.Series, admission.Memory = begun, begun.Memory
	return true, nil
}

// resolve pins what the forge shows now.
func (p *pass) resolve(ctx context.Context, host forge.Forge, admission *ledger.Admission) (sighting string, err error) {
	change := &admission.Change
	if branch := p.run.Spec.Branch; branch != "" {
		heads, err := host.Branches(ctx)
		change.Base, change.Head, change.HeadRef = p.series.Base, heads[branch], "refs/heads/"+branch
		switch {
		case err != nil:
			return "", err
		case change.Head == "":
			return "", review.Fail(review.RefNotFound, "the repository has no branch %q", branch)
		case change.Base == "" || change.Base == change.Head:
			return "", review.Fail(reasonNothingNew, "the branch %q is not watched, or has no new commit; list it in the repository's triggers.branches", branch)
		}
		return series.Sighting(change.Head, ""), nil
	}
	pull, err := host.PullRequest(ctx, p.run.Spec.PullRequest)
	change.Base = cmp.Or(pull.BaseSHA, "refs/heads/"+pull.BaseRef)
	change.Head, change.HeadRef = pull.HeadSHA, pull.HeadRef
	change.Intent = review.Clip(secrets.Mask(strings.TrimSpace(pull.Title+"\n\n"+pull.Body)), maxIntent)
	admission.Untrusted = pull.Untrusted
	return series.Sighting(pull.HeadSHA, pull.BaseRef), err
}

// remember leaves the series what the run has found. Findings that a person must read first stay out of it.
func (p *pass) remember(ctx context.Context, step *review.Step) error {
	if !p.current() || step.End == nil && step.Gate == "" {
		return nil
	}
	var memory *review.Memory
	if !p.withheld() {
		approver := ""
		if d := p.decision(review.GateVerdict); d.Decision == string(review.Approved) {
			approver = d.By
		}
		memory = review.Remember(p.state, approver)
	}
	_, err := p.Series.Update(ctx, p.series.repository, p.series.Key, func(s *series.Series) {
		if s.Current.UID != p.run.UID {
			return
		}
		if s.Applied = max(s.Applied, p.series.Amended); memory != nil {
			s.Leave(memory, p.now)
		}
		if s.Key.Branch != "" && step.End != nil && step.End.Passed {
			s.Base, s.Memory = s.Current.Head, nil
		}
	})
	return err
}

// withheld reports whether the publish gate still keeps the findings in.
func (p *pass) withheld() bool {
	return p.state.Settings.Gates.Publish && p.state.Plan() != nil && p.state.Decisions[review.GatePublish] != review.Approved
}

// decision returns that of a gate, or the zero value.
func (p *pass) decision(gate review.Gate) v1alpha1.GateDecision {
	for _, d := range p.run.Status.Decisions {
		if d.Gate == string(gate) {
			return d
		}
	}
	return v1alpha1.GateDecision{}
}
