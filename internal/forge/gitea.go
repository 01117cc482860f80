package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
)

const giteaAPI = "/api/v1"

func locateGitea(clone cloneURL, apiURL string) location {
	root, path := clone.splitOwned()
	return location{strings.TrimSuffix(cmp.Or(apiURL, root), giteaAPI) + giteaAPI, path}
}

type gitea struct {
	root, token string
	http        *http.Client
	owner, name string
}

func openGitea(at location, token string, client *http.Client) (api, error) {
	owner, name := at.ownerAndName()
	return &gitea{strings.TrimSuffix(at.api, giteaAPI), token, client, owner, name}, nil
}

// client makes a client for one call, as the SDK keeps the context in it.
func (g *gitea) client(ctx context.Context) *sdk.Client {
	// Only asking for the server's version can fail, and the empty version turns that off.
	client, _ := sdk.NewClient(g.root, sdk.SetGiteaVersion(""), sdk.SetHTTPClient(g.http), sdk.SetToken(g.token), sdk.SetContext(ctx))
	return client
}

func (g *gitea) probe(ctx context.Context) error {
	_, response, err := g.client(ctx).GetRepo(g.owner, g.name)
	return giteaError(response, err)
}

func (g *gitea) pullRequest(ctx context.Context, number int64) (pullRequest, error) {
	pr, response, err := g.client(ctx).GetPullRequest(g.owner, g.name, number)
	if err != nil || pr.Base == nil || pr.Head == nil {
		return pullRequest{}, giteaError(response, err)
	}
	found := pullRequest{
		PullRequest: PullRequest{
			Title: pr.Title, Body: pr.Body, BaseRef: pr.Base.Ref,
			HeadSHA: pr.Head.Sha, HeadRef: fmt.Sprintf("refs/pull/%d/head", number),
		},
		// A reader can open a request by pushing to refs/for/, which makes no branch.
		ownBranch: pr.Head.RepoID > 0 && pr.Head.RepoID == pr.Base.RepoID && pr.Head.Name != "",
	}
	if pr.Poster != nil {
		found.author = user{pr.Poster.ID, pr.Poster.UserName}
	}
	if pr.State != sdk.StateOpen {
		found.BaseSHA = pr.MergeBase // base.sha follows the branch, past the merge
	}
	return found, nil
}

// canWrite is refused unless the token administers the repository. The list of
// assignees is no substitute: it holds teams that may write only to issues.
func (g *gitea) canWrite(ctx context.Context, who user) (bool, error) {
	result, response, err := g.client(ctx).CollaboratorPermission(g.owner, g.name, who.login)
	writers := []sdk.AccessMode{sdk.AccessModeWrite, sdk.AccessModeAdmin, sdk.AccessModeOwner}
	return result != nil && slices.Contains(writers, result.Permission), giteaError(response, err)
}

func giteaError(response *sdk.Response, err error) error {
	if response == nil {
		return err
	}
	return responseError(response.Response, err)
}
