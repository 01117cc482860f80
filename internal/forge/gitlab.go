package forge

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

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
	client  *gitlab.Client
	project string
}

func openGitLab(at location, token string, client *http.Client) (api, error) {
	sdk, err := gitlab.NewClient(token, gitlab.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gitlab.WithBaseURL(at.api), gitlab.WithHTTPClient(client), gitlab.WithoutRetries())
	return &gitLab{sdk, at.path}, err
}

func (g *gitLab) probe(ctx context.Context) error {
	_, response, err := g.client.Projects.GetProject(g.project, nil, gitlab.WithContext(ctx))
	return gitLabError(response, err)
}

func (g *gitLab) pullRequest(ctx context.Context, number int64) (pullRequest, error) {
	mr, response, err := g.client.MergeRequests.GetMergeRequest(g.project, number, nil, gitlab.WithContext(ctx))
	if err != nil || mr == nil {
		return pullRequest{}, gitLabError(response, err)
	}
	found := pullRequest{
		PullRequest: PullRequest{
			Title: mr.Title, Body: mr.Description, BaseRef: mr.TargetBranch,
			HeadSHA: mr.SHA, HeadRef: fmt.Sprintf("refs/merge-requests/%d/head", number),
		},
		ownBranch: mr.SourceProjectID != 0 && mr.SourceProjectID == mr.TargetProjectID,
	}
	if mr.Author != nil {
		found.author = user{mr.Author.ID, mr.Author.Username}
	}
	if mr.State != "opened" {
		found.BaseSHA = mr.DiffRefs.BaseSha
	}
	return found, nil
}

func (g *gitLab) canWrite(ctx context.Context, who user) (bool, error) {
	member, response, err := g.client.ProjectMembers.GetInheritedProjectMember(g.project, who.id, gitlab.WithContext(ctx))
	return member != nil && member.State == "active" && member.AccessLevel >= gitlab.DeveloperPermissions, gitLabError(response, err)
}

func gitLabError(response *gitlab.Response, err error) error {
	if response == nil {
		return err
	}
	return responseError(response.Response, err)
}
