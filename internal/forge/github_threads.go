package forge

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// Only GraphQL knows threads. It writes fullDatabaseId, a comment's ID, as text.
const (
	threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
  } } }
}`
	resolveMutation   = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }`
	unresolveMutation = `mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }`
)

type gitHubThread struct {
	ID         string
	IsResolved bool
	Comments   struct {
		Nodes []struct{ FullDatabaseID string }
	}
}

func (g *gitHub) Resolve(ctx context.Context, number int64, threads []Comment, resolved bool) error {
	all, err := g.threads(ctx, number)
	if err != nil {
		return err
	}
	mutation, wanted := unresolveMutation, convert(threads, func(c Comment) string { return c.Thread })
	if resolved {
		mutation = resolveMutation
	}
	for _, thread := range all {
		if first := thread.Comments.Nodes; thread.IsResolved != resolved && len(first) > 0 && slices.Contains(wanted, first[0].FullDatabaseID) {
			if err := g.graphQL(ctx, mutation, map[string]any{"id": thread.ID}, new(struct{})); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *gitHub) threads(ctx context.Context, number int64) ([]gitHubThread, error) {
	variables := map[string]any{"owner": g.owner, "name": g.name, "number": number}
	return allPages(g.site, func(int) ([]gitHubThread, bool, error) {
		var data struct {
			Repository struct {
				PullRequest struct {
					ReviewThreads struct {
						Nodes    []gitHubThread
						PageInfo struct {
							HasNextPage bool
							EndCursor   string
						}
					}
				}
			}
		}
		err := g.graphQL(ctx, threadsQuery, variables, &data)
		page := data.Repository.PullRequest.ReviewThreads
		variables["after"] = page.PageInfo.EndCursor
		return page.Nodes, page.PageInfo.HasNextPage, err
	})
}

func (g *gitHub) graphQL(ctx context.Context, query string, variables map[string]any, data any) error {
	endpoint := strings.TrimSuffix(g.api, "/v3") + "/graphql"
	request, err := g.client.NewRequest(ctx, http.MethodPost, endpoint, map[string]any{"query": query, "variables": variables})
	if err != nil {
		return g.misconfigured(err)
	}
	var answer struct {
		Data   json.RawMessage
		Errors []struct{ Type string }
	}
	response, err := g.client.Do(request, &answer)
	switch {
	case err != nil:
		return g.fail(response, err)
	case len(answer.Errors) == 0:
		return g.fail(response, json.Unmarshal(answer.Data, data))
	case strings.HasPrefix(answer.Errors[0].Type, "RATE_LIMIT"):
		return g.limited(response.Header)
	}
	return review.Fail(review.CredentialRefused, "the %s refused a GraphQL call; to resolve threads, the token needs write access to contents", g.title)
}
