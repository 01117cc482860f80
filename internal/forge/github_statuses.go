package forge

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/google/go-github/v93/github"
)

func (g *gitHub) Statuses(ctx context.Context, commit string) ([]Status, error) {
	statuses, err := gitHubPages(g, func(page github.ListOptions) ([]*github.RepoStatus, *github.Response, error) {
		combined, response, err := g.client.Repositories.GetCombinedStatus(ctx, g.owner, g.name, commit, &page)
		return orZero(combined).Statuses, response, err
	})
	if err != nil {
		return nil, err
	}
	runs, err := g.checkRuns(ctx, commit, github.ListCheckRunsOptions{})
	// A fine-grained token may have no right to check runs. A build that is unseen has not passed.
	if err != nil && faultOf(err).status != http.StatusForbidden {
		return nil, err
	}
	return firstOfEachName(slices.Concat(
		convert(runs, func(r *github.CheckRun) Status {
			return Status{Name: r.GetName(), State: stateOf(r.GetConclusion()), Description: r.GetOutput().GetTitle(), URL: r.GetDetailsURL()}
		}),
		convert(statuses, func(s *github.RepoStatus) Status {
			return Status{Name: s.GetContext(), State: stateOf(s.GetState()), Description: s.GetDescription(), URL: s.GetTargetURL()}
		}),
	)), nil
}

// checkRuns come newest first.
func (g *gitHub) checkRuns(ctx context.Context, commit string, filter github.ListCheckRunsOptions) ([]*github.CheckRun, error) {
	runs, err := gitHubPages(g, func(page github.ListOptions) ([]*github.CheckRun, *github.Response, error) {
		filter.ListOptions = page
		found, response, err := g.client.Checks.ListCheckRunsForRef(ctx, g.owner, g.name, commit, &filter)
		return orZero(found).CheckRuns, response, err
	})
	slices.SortFunc(runs, func(a, b *github.CheckRun) int { return cmp.Compare(b.GetID(), a.GetID()) })
	return runs, err
}

func (g *gitHub) SetStatus(ctx context.Context, commit string, status Status) error {
	_, response, err := g.client.Repositories.CreateStatus(ctx, g.owner, g.name, commit, github.RepoStatus{
		State: new(string(status.State)), Context: &status.Name, Description: &status.Description, TargetURL: unlessEmpty(status.URL),
	})
	return g.fail(response, err)
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
