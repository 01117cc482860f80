package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"assay.dev/assay/internal/review"
)

const giteaAPI = "/api/v1"

func locateGitea(clone cloneURL, apiURL string) location {
	root, path := clone.splitOwned()
	return location{strings.TrimSuffix(cmp.Or(apiURL, root), giteaAPI) + giteaAPI, path}
}

// gitea also serves Forgejo.
type gitea struct {
	*site
	owner, name string
}

func openGitea(s *site) (Forge, error) {
	owner, name := s.ownerAndName()
	return &gitea{s, owner, name}, nil
}

// client makes a client for one call, as the SDK keeps the context in it.
func (g *gitea) client(ctx context.Context) *sdk.Client {
	// Only asking for the server's version can fail, and the empty version turns that off.
	client, _ := sdk.NewClient(strings.TrimSuffix(g.api, giteaAPI),
		sdk.SetGiteaVersion(""), sdk.SetHTTPClient(g.http), sdk.SetToken(g.token), sdk.SetContext(ctx))
	return client
}

func (g *gitea) fail(response *sdk.Response, err error) error {
	if response == nil {
		return g.explain(nil, err)
	}
	return g.explain(response.Response, err)
}

// giteaPageSize is the most that a server gives by default.
const giteaPageSize = 50

// giteaPages goes by the total, as only some routes send links. A page may be
// short, or even empty: the total counts others' pending reviews, which are left out.
func giteaPages[T any](g *gitea, list func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	seen := 0
	return allPages(g.site, func(page int) ([]T, bool, error) {
		items, response, err := list(sdk.ListOptions{Page: page, PageSize: giteaPageSize})
		if err != nil {
			return nil, false, g.fail(response, err)
		}
		seen += len(items)
		total, _ := strconv.Atoi(response.Header.Get("X-Total-Count"))
		return items, response.NextPage > 0 || seen < total && (len(items) > 0 || page*giteaPageSize < total), nil
	})
}

func giteaUser(u *sdk.User) User { return User{orZero(u).ID, orZero(u).UserName} }

func (g *gitea) Probe(ctx context.Context) error {
	_, response, err := g.client(ctx).GetRepo(g.owner, g.name)
	return g.fail(response, err)
}

func (g *gitea) PullRequest(ctx context.Context, number int64) (PullRequest, error) {
	pr, response, err := g.client(ctx).GetPullRequest(g.owner, g.name, number)
	return g.vet(ctx, g, number, giteaPullRequest(pr), g.fail(response, err))
}

func (g *gitea) OpenPullRequests(ctx context.Context) ([]PullRequest, error) {
	open, err := giteaPages(g, func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return g.client(polling(ctx)).ListRepoPullRequests(g.owner, g.name, sdk.ListPullRequestsOptions{State: sdk.StateOpen, ListOptions: page})
	})
	return convert(open, giteaPullRequest), err
}

func giteaPullRequest(pr *sdk.PullRequest) PullRequest {
	if pr == nil {
		return PullRequest{}
	}
	author, base, head := giteaUser(pr.Poster), orZero(pr.Base), orZero(pr.Head)
	found := PullRequest{
		Number: pr.Index, Title: pr.Title, Body: pr.Body, Author: author.Login, AuthorID: author.ID,
		Open: pr.State == sdk.StateOpen, Draft: pr.Draft, Labels: convert(pr.Labels, func(l *sdk.Label) string { return l.Name }), Updated: orZero(pr.Updated),
		BaseRef: base.Ref, HeadSHA: head.Sha, HeadRef: fmt.Sprintf("refs/pull/%d/head", pr.Index),
		// A reader can open a request by pushing to refs/for/, which makes no branch.
		Untrusted: head.RepoID <= 0 || head.RepoID != base.RepoID || head.Name == "",
		URL:       pr.HTMLURL, blobs: sibling(pr.HTMLURL, "/pulls/", "/src/commit/"),
	}
	if !found.Open {
		found.BaseSHA = pr.MergeBase // base.sha follows the branch, past the merge
	}
	return found
}

func (g *gitea) Branches(ctx context.Context) (map[string]string, error) {
	branches, err := giteaPages(g, func(page sdk.ListOptions) ([]*sdk.Branch, *sdk.Response, error) {
		return g.client(polling(ctx)).ListRepoBranches(g.owner, g.name, sdk.ListRepoBranchesOptions{ListOptions: page})
	})
	heads := map[string]string{}
	for _, branch := range branches {
		heads[branch.Name] = orZero(branch.Commit).ID
	}
	return heads, err
}

func (g *gitea) Self(ctx context.Context) (User, error) {
	return g.account.get(ctx, func(ctx context.Context) (User, error) {
		self, response, err := g.client(ctx).GetMyUserInfo()
		if err = g.fail(response, err); faultOf(err).status == http.StatusForbidden {
			err = review.Fail(review.CredentialRefused, "the %s does not say whose the token is; give it the scope read:user", g.title)
		}
		return giteaUser(self), err
	})
}

// CanWrite is refused unless the token administers the repository. The list of
// assignees is no substitute: it holds teams that may write only to issues.
func (g *gitea) CanWrite(ctx context.Context, who User) (bool, error) {
	result, response, err := g.client(ctx).CollaboratorPermission(g.owner, g.name, who.Login)
	if err = g.fail(response, err); faultOf(err).status == http.StatusForbidden {
		return false, review.Fail(review.CredentialRefused, "the %s does not say who may write; make the token's account an administrator of the repository", g.title)
	}
	writers := []sdk.AccessMode{sdk.AccessModeWrite, sdk.AccessModeAdmin, sdk.AccessModeOwner}
	return slices.Contains(writers, orZero(result).Permission), unlessMissing(err)
}

func (g *gitea) Approvers(ctx context.Context, number int64, head string) ([]User, error) {
	reviews, err := g.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	approves := map[User]bool{}
	for _, r := range reviews {
		if r.State == sdk.ReviewStateApproved || r.State == sdk.ReviewStateRequestChanges {
			approves[giteaUser(r.Reviewer)] = r.State == sdk.ReviewStateApproved && !r.Dismissed && r.CommitID == head
		}
	}
	return entitled(ctx, g, number, approves)
}

// reviews come oldest first.
func (g *gitea) reviews(ctx context.Context, number int64) ([]*sdk.PullReview, error) {
	return giteaPages(g, func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return g.client(ctx).ListPullReviews(g.owner, g.name, number, sdk.ListPullReviewsOptions{ListOptions: page})
	})
}

func (g *gitea) Statuses(ctx context.Context, commit string) ([]Status, error) {
	history, err := giteaPages(g, func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		return g.client(ctx).ListStatuses(g.owner, g.name, commit, sdk.ListStatusesOption{ListOptions: page})
	})
	slices.SortFunc(history, func(a, b *sdk.Status) int { return cmp.Compare(b.ID, a.ID) })
	return firstOfEachName(convert(history, func(s *sdk.Status) Status {
		return Status{Name: s.Context, State: stateOf(string(s.State)), Description: s.Description, URL: s.TargetURL}
	})), err
}

func (g *gitea) SetStatus(ctx context.Context, commit string, status Status) error {
	_, response, err := g.client(ctx).CreateStatus(g.owner, g.name, commit, sdk.CreateStatusOption{
		State: sdk.StatusState(status.State), Context: status.Name, Description: status.Description, TargetURL: status.URL,
	})
	return g.fail(response, err)
}
