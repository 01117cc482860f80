package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"

	"assay.dev/assay/internal/review"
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
	*site
	client      *github.Client
	owner, name string
	// identify finds the account, which an App does in a way of its own.
	identify func(context.Context) (User, error)
}

func openGitHub(s *site) (Forge, error) {
	g, err := newGitHub(s, s.http, s.token)
	if err != nil {
		return nil, err
	}
	return g, nil
}

func newGitHub(s *site, client *http.Client, token string) (*gitHub, error) {
	options := []github.ClientOptionsFunc{github.WithHTTPClient(client), github.WithURLs(new(s.api+"/"), nil), github.WithDisableRateLimitCheck()}
	if token != "" {
		options = append(options, github.WithAuthToken(token))
	}
	sdk, err := github.NewClient(options...)
	if err != nil {
		return nil, s.misconfigured(err)
	}
	g := &gitHub{site: s, client: sdk}
	g.owner, g.name = s.ownerAndName()
	g.identify = g.tokenOwner
	return g, nil
}

func (g *gitHub) fail(response *github.Response, err error) error {
	if refused, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && refused.Response != nil {
		defer refused.Response.Body.Close()
		return g.explain(refused.Response, err)
	}
	if response == nil {
		return g.explain(nil, err)
	}
	return g.explain(response.Response, err)
}

func gitHubPages[T any](g *gitHub, list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	return allPages(g.site, func(page int) ([]T, bool, error) {
		items, response, err := list(github.ListOptions{Page: page, PerPage: pageSize})
		return items, err == nil && response.NextPage > 0, g.fail(response, err)
	})
}

func gitHubUser(u *github.User) User { return User{u.GetID(), u.GetLogin()} }

func (g *gitHub) Probe(ctx context.Context) error {
	_, response, err := g.client.Repositories.Get(ctx, g.owner, g.name)
	return g.fail(response, err)
}

func (g *gitHub) PullRequest(ctx context.Context, number int64) (PullRequest, error) {
	pr, response, err := g.client.PullRequests.Get(ctx, g.owner, g.name, int(number))
	return g.vet(ctx, g, number, gitHubPullRequest(pr), g.fail(response, err))
}

func (g *gitHub) OpenPullRequests(ctx context.Context) ([]PullRequest, error) {
	open, err := gitHubPages(g, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return g.client.PullRequests.List(polling(ctx), g.owner, g.name, &github.PullRequestListOptions{State: "open", ListOptions: page})
	})
	return convert(open, gitHubPullRequest), err
}

func gitHubPullRequest(pr *github.PullRequest) PullRequest {
	if pr == nil {
		return PullRequest{}
	}
	base, head := pr.GetBase(), pr.GetHead()
	found := PullRequest{
		Number: int64(pr.GetNumber()), Title: pr.GetTitle(), Body: pr.GetBody(), Author: pr.GetUser().GetLogin(), AuthorID: pr.GetUser().GetID(),
		Open: pr.GetState() == "open", Draft: pr.GetDraft(), Labels: convert(pr.Labels, (*github.Label).GetName), Updated: pr.GetUpdatedAt().Time,
		BaseRef: base.GetRef(), HeadSHA: head.GetSHA(), HeadRef: fmt.Sprintf("refs/pull/%d/head", pr.GetNumber()),
		// A deleted fork shows as no repository.
		Untrusted: head.GetRepo().GetID() == 0 || head.GetRepo().GetID() != base.GetRepo().GetID(),
		URL:       pr.GetHTMLURL(), blobs: sibling(pr.GetHTMLURL(), "/pull/", "/blob/"),
	}
	if !found.Open {
		found.BaseSHA = base.GetSHA() // it stops moving when the request closes
	}
	return found
}

func (g *gitHub) Branches(ctx context.Context) (map[string]string, error) {
	branches, err := gitHubPages(g, func(page github.ListOptions) ([]*github.Branch, *github.Response, error) {
		return g.client.Repositories.ListBranches(polling(ctx), g.owner, g.name, &github.BranchListOptions{ListOptions: page})
	})
	heads := map[string]string{}
	for _, branch := range branches {
		heads[branch.GetName()] = branch.GetCommit().GetSHA()
	}
	return heads, err
}

func (g *gitHub) Self(ctx context.Context) (User, error) { return g.account.get(ctx, g.identify) }

func (g *gitHub) tokenOwner(ctx context.Context) (User, error) {
	self, response, err := g.client.Users.Get(ctx, "")
	if err = g.fail(response, err); faultOf(err).status != http.StatusForbidden {
		return gitHubUser(self), err
	}
	// An installation's token, such as a workflow's, has an account only in GraphQL.
	var data struct{ Viewer struct{ Login string } }
	err = g.graphQL(ctx, `query { viewer { login } }`, nil, &data)
	return User{Login: strings.TrimSuffix(data.Viewer.Login, botSuffix) + botSuffix}, err
}

func (g *gitHub) CanWrite(ctx context.Context, who User) (bool, error) {
	level, response, err := g.client.Repositories.GetPermissionLevel(ctx, g.owner, g.name, who.Login)
	return level.GetPermission() == "admin" || level.GetPermission() == "write", unlessMissing(g.fail(response, err))
}

func (g *gitHub) Approvers(ctx context.Context, number int64, head string) ([]User, error) {
	reviews, err := gitHubPages(g, func(page github.ListOptions) ([]*github.PullRequestReview, *github.Response, error) {
		return g.client.PullRequests.ListReviews(ctx, g.owner, g.name, int(number), &page)
	})
	if err != nil {
		return nil, err
	}
	approves := map[User]bool{}
	for _, r := range reviews {
		if state := r.GetState(); state != "COMMENTED" && state != "PENDING" {
			approves[gitHubUser(r.GetUser())] = state == "APPROVED" && r.GetCommitID() == head
		}
	}
	return entitled(ctx, g, number, approves)
}

// SearchCode reads one page, as GitHub allows only ten searches a minute.
func (g *gitHub) SearchCode(ctx context.Context, term string) ([]Match, bool, error) {
	if strings.TrimSpace(term) == "" || strings.ContainsAny(term, "\"\\\r\n") {
		return nil, false, review.Fail(review.TaskFailed, "GitHub cannot search for %q; give a term without quotes, backslashes or line breaks", term)
	}
	query := fmt.Sprintf(`"%s" org:%s -repo:%s`, term, g.owner, g.path)
	result, response, err := g.client.Search.Code(ctx, query, &github.SearchOptions{TextMatch: true, ListOptions: github.ListOptions{PerPage: pageSize}})
	if err != nil {
		return nil, false, g.fail(response, err)
	}
	matches := convert(result.CodeResults, func(r *github.CodeResult) Match {
		return Match{
			Repository: r.GetRepository().GetFullName(), Private: r.GetRepository().GetPrivate(), Path: r.GetPath(),
			Fragments: convert(r.TextMatches, (*github.TextMatch).GetFragment),
		}
	})
	return matches, !result.GetIncompleteResults() && result.GetTotal() <= len(matches), nil
}
