package forge

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

// jobs are a commit's CI jobs and outside statuses, newest first.
func (g *gitLab) jobs(ctx context.Context, commit string, name *string) ([]*gitlab.CommitStatus, error) {
	jobs, err := gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.CommitStatus, *gitlab.Response, error) {
		return g.client.Commits.GetCommitStatuses(g.path, commit, &gitlab.GetCommitStatusesOptions{Name: name, ListOptions: page}, gitlab.WithContext(ctx))
	})
	slices.SortFunc(jobs, func(a, b *gitlab.CommitStatus) int { return cmp.Compare(b.ID, a.ID) })
	return jobs, err
}

func (g *gitLab) Statuses(ctx context.Context, commit string) ([]Status, error) {
	jobs, err := g.jobs(ctx, commit, nil)
	return firstOfEachName(convert(jobs, func(job *gitlab.CommitStatus) Status {
		state := stateOf(job.Status)
		if job.Status == "skipped" { // here it means that an earlier stage failed
			state = Error
		}
		return Status{Name: job.Name, State: state, Description: job.Description, URL: job.TargetURL}
	})), err
}

var gitLabStates = map[State]gitlab.BuildStateValue{Pending: gitlab.Pending, Success: gitlab.Success, Failure: gitlab.Failed, Error: gitlab.Canceled}

// SetStatus works around GitLab, where a status takes new words only by moving
// forward: from pending to running, and from there to an end.
func (g *gitLab) SetStatus(ctx context.Context, commit string, status Status) error {
	jobs, err := g.jobs(ctx, commit, &status.Name)
	if err != nil {
		return err
	}
	options := gitlab.SetCommitStatusOptions{Name: &status.Name, Description: &status.Description, TargetURL: unlessEmpty(status.URL)}
	steps := []gitlab.BuildStateValue{gitLabStates[status.State]}
	if len(jobs) > 0 && stateOf(jobs[0].Status) == Pending {
		// Without its pipeline, the status would join a newer one and leave this one waiting.
		options.PipelineID, options.Ref = &jobs[0].PipelineID, &jobs[0].Ref
		if status.State == Pending {
			steps = []gitlab.BuildStateValue{gitlab.Running}
			if jobs[0].Status == string(gitlab.Running) {
				steps = []gitlab.BuildStateValue{gitlab.Canceled, gitlab.Pending}
			}
		}
	}
	for _, options.State = range steps {
		err := g.postStatus(ctx, commit, options)
		if faultOf(err).status == http.StatusNotFound && options.Ref == nil && status.Ref != "" {
			options.Ref = &status.Ref
			err = g.postStatus(ctx, commit, options)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *gitLab) postStatus(ctx context.Context, commit string, options gitlab.SetCommitStatusOptions) error {
	_, response, err := g.client.Commits.SetCommitStatus(g.path, commit, &options, gitlab.WithContext(ctx))
	return g.fail(response, err)
}
