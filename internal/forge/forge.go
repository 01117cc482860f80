// Package forge talks to GitHub, GitLab and Gitea.
package forge

import (
	"context"

	"assay.dev/assay/internal/review"
)

// Config says how to reach a repository's forge.
type Config struct{ Kind, URL, APIURL, Token, CABundle, Proxy string }

// Forge is one repository on a forge.
type Forge interface {
	Probe(ctx context.Context) error
	PullRequest(ctx context.Context, number int64) (PullRequest, error)
}

// PullRequest is a pull or merge request.
type PullRequest struct {
	Title, Body, Author, BaseRef, BaseSHA, HeadSHA, HeadRef string
	Untrusted                                               bool
}

// New makes no network call.
func New(config Config) (Forge, error) {
	return nil, review.Fail(review.RepositoryUnreachable, "unknown forge %q", config.Kind)
}

// GitUser is the user name that goes with a token for git over HTTPS.
func GitUser(kind string) string { return "x-access-token" }

// Temporary says whether err is an outage or a rate limit.
func Temporary(err error) bool { return false }
