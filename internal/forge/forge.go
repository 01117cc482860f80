// Package forge talks to the servers that host pull requests. Each kind of forge is
// one file and one line in kinds.
package forge

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// requestTimeout keeps a silent server from holding up a reconciler.
const requestTimeout = 15 * time.Second

// Config says how to reach a repository's forge.
type Config struct {
	// Kind is GitHub, GitLab or Gitea.
	Kind string
	// URL is the clone URL: http, https, ssh, or git@host:path.
	URL string
	// APIURL is the API's base. Empty means the one that URL implies.
	APIURL string
	// Token may be empty for a public repository.
	Token           string
	CABundle, Proxy string
}

// Forge is one repository on a forge. Its errors wrap a *review.Failure.
type Forge interface {
	// Probe checks that the repository is there, and that the token may read it.
	Probe(ctx context.Context) error
	// PullRequest looks up a pull or merge request.
	PullRequest(ctx context.Context, number int64) (PullRequest, error)
}

// PullRequest is a pull or merge request.
type PullRequest struct {
	Title, Body, Author string
	// BaseRef is the name of the target branch.
	BaseRef string
	// BaseSHA is empty while the tip of BaseRef is the right base. Once the request
	// is merged or closed, it is a commit that still gives the request's own changes.
	BaseSHA string
	HeadSHA string
	// HeadRef is the ref in this repository that holds HeadSHA, also for a fork.
	HeadRef string
	// Untrusted is true if it comes from a fork, and its author is not known to have
	// write access.
	Untrusted bool
}

// api is what differs between forges. Its errors come from responseError.
type api interface {
	probe(ctx context.Context) error
	pullRequest(ctx context.Context, number int64) (pullRequest, error)
	canWrite(ctx context.Context, who user) (bool, error)
}

// pullRequest is a PullRequest before its author's rights are known.
type pullRequest struct {
	PullRequest
	author user
	// ownBranch is true only if the head is known to be in this repository.
	ownBranch bool
}

type user struct {
	id    int64
	login string
}

type kind struct {
	gitUser string
	locate  func(clone cloneURL, apiURL string) location
	open    func(at location, token string, client *http.Client) (api, error)
}

var kinds = map[string]kind{
	"GitHub": {"x-access-token", locateGitHub, openGitHub},
	"GitLab": {"oauth2", locateGitLab, openGitLab},
	"Gitea":  {"x-access-token", locateGitea, openGitea},
}

// GitUser is the user name that goes with a token for git over HTTPS. It is
// empty for a server that is no known forge.
func GitUser(kind string) string { return kinds[kind].gitUser }

// New checks config. It makes no network call.
func New(config Config) (Forge, error) {
	kind, ok := kinds[config.Kind]
	if !ok {
		return nil, review.Fail(review.RepositoryUnreachable, "the forge %q is unknown; use GitHub, GitLab or Gitea", config.Kind)
	}
	token, ok := transport.Credential(config.Token)
	if !ok {
		return nil, review.Fail(review.CredentialRefused, "the forge's token holds a line break or a character that no token has; copy it again")
	}
	at, err := locate(kind, config)
	if err != nil {
		return nil, err
	}
	roundTripper, err := transport.New(config.CABundle, config.Proxy)
	if err != nil {
		return nil, review.Fail(review.RepositoryUnreachable, "%s", err)
	}
	client := transport.Client(roundTripper)
	client.Timeout = requestTimeout
	api, err := kind.open(at, token, client)
	if err != nil {
		return nil, review.Fail(review.RepositoryUnreachable, "%s at %s: %s; check apiURL", config.Kind, at.api, err)
	}
	return &repository{api: api, name: fmt.Sprintf("%s repository %s at %s", config.Kind, at.path, at.api), token: token}, nil
}

// repository holds the rules that are the same on every forge.
type repository struct {
	api         api
	name, token string
}

func (r *repository) Probe(ctx context.Context) error {
	return r.explain(r.api.probe(ctx))
}

func (r *repository) PullRequest(ctx context.Context, number int64) (PullRequest, error) {
	found, err := r.api.pullRequest(ctx, number)
	if statusOf(err) == http.StatusNotFound {
		// A repository that the token may not see gives the same answer.
		if err := r.Probe(ctx); err != nil {
			return PullRequest{}, err
		}
		return PullRequest{}, review.Fail(review.RefNotFound, "the %s has no pull request %d; check the number", r.name, number)
	}
	if err != nil {
		return PullRequest{}, r.explain(err)
	}
	if found.HeadSHA == "" || found.BaseRef == "" {
		return PullRequest{}, temporary{review.Fail(review.RepositoryUnreachable, "the %s shows no commits for pull request %d yet; try again shortly", r.name, number)}
	}
	found.Author = found.author.login
	if !found.ownBranch {
		trusted, err := r.api.canWrite(ctx, found.author)
		// An outage is no reason to hold a maintainer's change for approval; any other refusal fails closed.
		if explained := r.explain(err); Temporary(explained) {
			return PullRequest{}, explained
		}
		found.Untrusted = !trusted || err != nil
	}
	return found.PullRequest, nil
}
