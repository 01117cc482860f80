package forge

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
)

func locateGitHub(clone cloneURL, apiURL string) location {
	root, path := clone.splitOwned()
	host := strings.TrimPrefix(strings.TrimPrefix(clone.host, "www."), "ssh.")
	switch {
	case apiURL != "":
		return location{apiURL, path}
	case host == "github.com" || strings.HasSuffix(host, ".ghe.com"):
		return location{"https://api." + host, path}
	default:
		return location{root + "/api/v3", path}
	}
}

type gitHub struct {
	client      *github.Client
	owner, name string
}

func openGitHub(at location, token string, client *http.Client) (api, error) {
	options := []github.ClientOptionsFunc{github.WithHTTPClient(client), github.WithURLs(new(at.api+"/"), nil)}
	if token != "" {
		options = append(options, github.WithAuthToken(token))
	}
	sdk, err := github.NewClient(options...)
	owner, name := at.ownerAndName()
	return &gitHub{sdk, owner, name}, err
}

func (g *gitHub) probe(ctx context.Context) error {
	_, response, err := g.client.Repositories.Get(ctx, g.owner, g.name)
	return gitHubError(response, err)
}

func (g *gitHub) pullRequest(ctx context.Context, number int64) (pullRequest, error) {
	pr, response, err := g.client.PullRequests.Get(ctx, g.owner, g.name, int(number))
	if err != nil {
		return pullRequest{}, gitHubError(response, err)
	}
	base, head := pr.GetBase(), pr.GetHead()
	found := pullRequest{
		PullRequest: PullRequest{
			Title: pr.GetTitle(), Body: pr.GetBody(), BaseRef: base.GetRef(),
			HeadSHA: head.GetSHA(), HeadRef: fmt.Sprintf("refs/pull/%d/head", number),
		},
		author: user{pr.GetUser().GetID(), pr.GetUser().GetLogin()},
		// A deleted fork shows as no repository.
		ownBranch: head.GetRepo().GetID() != 0 && head.GetRepo().GetID() == base.GetRepo().GetID(),
	}
	if pr.GetState() != "open" {
		found.BaseSHA = base.GetSHA() // it stops moving when the request closes
	}
	return found, nil
}

func (g *gitHub) canWrite(ctx context.Context, who user) (bool, error) {
	level, response, err := g.client.Repositories.GetPermissionLevel(ctx, g.owner, g.name, who.login)
	return level.GetPermission() == "admin" || level.GetPermission() == "write", gitHubError(response, err)
}

func gitHubError(response *github.Response, err error) error {
	if response == nil {
		return err
	}
	return responseError(response.Response, err)
}
