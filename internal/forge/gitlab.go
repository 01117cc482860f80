package forge

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

// locateGitLab needs apiURL for a server under a path prefix, which a clone URL
// does not tell from a group.
func locateGitLab(clone cloneURL, apiURL string) location {
	origin := strings.Replace(clone.origin, "://altssh.gitlab.com", "://gitlab.com", 1)
	root := strings.TrimSuffix(cmp.Or(apiURL, origin), "/api/v4")
	path := clone.path
	if parsed, err := url.Parse(root); err == nil && !clone.ssh { // SSH paths have no prefix
		path = strings.TrimPrefix(path, strings.TrimPrefix(parsed.Path+"/", "/"))
	}
	return location{root + "/api/v4", path}
}

type gitLab struct {
	*site
	client *gitlab.Client
}

func openGitLab(s *site) (Forge, error) {
	sdk, err := gitlab.NewClient(s.token, gitlab.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gitlab.WithBaseURL(s.api), gitlab.WithHTTPClient(s.http), gitlab.WithoutRetries())
	if err != nil {
		return nil, s.misconfigured(err)
	}
	return &gitLab{s, sdk}, nil
}

func (g *gitLab) fail(response *gitlab.Response, err error) error {
	if response == nil {
		return g.explain(nil, err)
	}
	return g.explain(response.Response, err)
}

func gitLabPages[T any](g *gitLab, list func(gitlab.ListOptions) ([]T, *gitlab.Response, error)) ([]T, error) {
	return allPages(g.site, func(page int) ([]T, bool, error) {
		items, response, err := list(gitlab.ListOptions{Page: int64(page), PerPage: pageSize})
		return items, err == nil && response.NextPage > 0, g.fail(response, err)
	})
}

func (g *gitLab) Probe(ctx context.Context) error {
	_, response, err := g.client.Projects.GetProject(g.path, nil, gitlab.WithContext(ctx))
	return g.fail(response, err)
}

func (g *gitLab) PullRequest(ctx context.Context, number int64) (PullRequest, error) {
	mr, response, err := g.client.MergeRequests.GetMergeRequest(g.path, number, nil, gitlab.WithContext(ctx))
	var found PullRequest
	if mr != nil {
		if found = gitLabPullRequest(&mr.BasicMergeRequest); !found.Open {
			found.BaseSHA = mr.DiffRefs.BaseSha
		}
	}
	return g.vet(ctx, g, number, found, g.fail(response, err))
}

func (g *gitLab) OpenPullRequests(ctx context.Context) ([]PullRequest, error) {
	open, err := gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.BasicMergeRequest, *gitlab.Response, error) {
		options := &gitlab.ListProjectMergeRequestsOptions{State: new("opened"), ListOptions: page}
		return g.client.MergeRequests.ListProjectMergeRequests(g.path, options, gitlab.WithContext(polling(ctx)))
	})
	return convert(open, gitLabPullRequest), err
}

func gitLabPullRequest(mr *gitlab.BasicMergeRequest) PullRequest {
	author := orZero(mr.Author)
	return PullRequest{
		Number: mr.IID, Title: mr.Title, Body: mr.Description, Author: author.Username, AuthorID: author.ID,
		Open: mr.State == "opened", Draft: mr.Draft, Labels: append([]string(nil), mr.Labels...), Updated: orZero(mr.UpdatedAt),
		BaseRef: mr.TargetBranch, HeadSHA: mr.SHA, HeadRef: fmt.Sprintf("refs/merge-requests/%d/head", mr.IID),
		Untrusted: mr.SourceProjectID == 0 || mr.SourceProjectID != mr.TargetProjectID,
		URL:       mr.WebURL, blobs: sibling(mr.WebURL, "/merge_requests/", "/blob/"),
	}
}

func (g *gitLab) Branches(ctx context.Context) (map[string]string, error) {
	branches, err := gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.Branch, *gitlab.Response, error) {
		return g.client.Branches.ListBranches(g.path, &gitlab.ListBranchesOptions{ListOptions: page}, gitlab.WithContext(polling(ctx)))
	})
	heads := map[string]string{}
	for _, branch := range branches {
		heads[branch.Name] = orZero(branch.Commit).ID
	}
	return heads, err
}

func (g *gitLab) Self(ctx context.Context) (User, error) {
	return g.account.get(ctx, func(ctx context.Context) (User, error) {
		self, response, err := g.client.Users.CurrentUser(gitlab.WithContext(ctx))
		return User{orZero(self).ID, orZero(self).Username}, g.fail(response, err)
	})
}

func (g *gitLab) CanWrite(ctx context.Context, who User) (bool, error) {
	member, response, err := g.client.ProjectMembers.GetInheritedProjectMember(g.path, who.ID, gitlab.WithContext(ctx))
	return member != nil && member.State == "active" && member.AccessLevel >= gitlab.DeveloperPermissions, unlessMissing(g.fail(response, err))
}

// Approvers goes by time. A GitLab approval names no commit, and outlives a push
// unless the project resets it.
func (g *gitLab) Approvers(ctx context.Context, number int64, head string) ([]User, error) {
	approvals, response, err := g.client.MergeRequestApprovals.GetConfiguration(g.path, number, gitlab.WithContext(ctx))
	if err != nil || len(orZero(approvals).ApprovedBy) == 0 {
		return nil, g.fail(response, err)
	}
	discussions, err := g.discussions(ctx, number)
	if err != nil {
		return nil, err
	}
	// Read after the approvals, so that a push in between cannot lend them its head.
	versions, err := g.versions(ctx, number)
	if err != nil || len(versions) == 0 || versions[0].HeadCommitSHA != head || versions[0].CreatedAt == nil {
		return nil, err
	}
	approvedAt := map[int64]time.Time{}
	for _, discussion := range discussions {
		for _, note := range discussion.Notes {
			if note.System && note.Body == "approved this merge request" {
				approvedAt[note.Author.ID] = orZero(note.CreatedAt)
			}
		}
	}
	approves := map[User]bool{}
	for _, approval := range approvals.ApprovedBy {
		who := orZero(approval.User)
		approves[User{who.ID, who.Username}] = approvedAt[who.ID].After(*versions[0].CreatedAt)
	}
	return entitled(ctx, g, number, approves)
}

// versions lists the latest diffs of a merge request, newest first.
func (g *gitLab) versions(ctx context.Context, number int64) ([]*gitlab.MergeRequestDiffVersion, error) {
	versions, response, err := g.client.MergeRequests.GetMergeRequestDiffVersions(g.path, number, nil, gitlab.WithContext(ctx))
	return versions, g.fail(response, err)
}
