package harness

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Share lets Author and Maintainer push.
func (r *Repository) Share(ctx context.Context) error {
	add := func(user string) error {
		return r.Call(ctx, http.MethodPut, "/collaborators/"+user, map[string]any{"permission": "write"}, nil)
	}
	return errors.Join(add(Author), add(Maintainer))
}

// As returns the repository as another user calls it.
func (r *Repository) As(user string) *Repository {
	as := *r
	as.gitea = r.gitea.As(user)
	return &as
}

// Call calls the API at a path below the repository's.
func (r *Repository) Call(ctx context.Context, method, path string, in, out any) error {
	return r.gitea.Call(ctx, method, "/repos/"+r.FullName+path, in, out)
}

// Fork copies the repository to the caller's account.
func (r *Repository) Fork(ctx context.Context) (*Repository, error) {
	fork := &Repository{gitea: r.gitea}
	return fork, r.post(ctx, "/forks", map[string]any{}, fork)
}

// Say comments on a pull request.
func (r *Repository) Say(ctx context.Context, number int64, body string) error {
	return r.post(ctx, fmt.Sprintf("/issues/%d/comments", number), map[string]any{"body": body}, nil)
}

// Approve gives the caller's own approval to a pull request's head.
func (r *Repository) Approve(ctx context.Context, number int64) error {
	return r.post(ctx, fmt.Sprintf("/pulls/%d/reviews", number), map[string]any{"event": "APPROVED"}, nil)
}

// AddWebhook sends the repository's events to a URL.
func (r *Repository) AddWebhook(ctx context.Context, url, secret string) error {
	return r.post(ctx, "/hooks", map[string]any{
		"type": "gitea", "active": true, "config": map[string]string{"url": url, "content_type": "json", "secret": secret},
		"events": []string{"push", "pull_request", "issue_comment", "pull_request_comment", "pull_request_review"},
	}, nil)
}

// PushURL has the token in it.
func (r *Repository) PushURL() string {
	return strings.Replace(r.CloneURL, "://", "://"+GiteaUser+":"+r.gitea.Token+"@", 1)
}
