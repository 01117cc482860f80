package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// Session is one task's model.Client. It is safe for concurrent use.
type Session struct {
	gateway   *Gateway
	scope     string
	endpoints map[string]model.Endpoint
	account   *Account

	mu    sync.Mutex
	usage review.Usage
}

var _ model.Client = (*Session)(nil)

// Complete asks the request's model, then its fallbacks while they are down or out
// of quota. Its error is a *review.Failure, unless ctx ended or the Bank failed.
func (s *Session) Complete(ctx context.Context, request model.Request) (model.Reply, error) {
	endpoint, ok := s.endpoints[request.Model]
	if !ok {
		return model.Reply{}, review.Fail(review.ModelNotFound, "the profile has no model named %q; add it to models", request.Model)
	}
	if request.MaxOutputTokens <= 0 || len(request.Messages) == 0 {
		return model.Reply{}, review.Fail(review.TaskFailed, "a request to a model needs a message and a maxOutputTokens above zero")
	}
	return s.completeOrFallBack(ctx, endpoint, masked(request), nil)
}

func (s *Session) completeOrFallBack(ctx context.Context, endpoint model.Endpoint, request model.Request, tried []string) (model.Reply, error) {
	reply, err := s.complete(ctx, endpoint, request)
	failure, _ := errors.AsType[*review.Failure](err)
	if failure == nil || (failure.Reason != review.ModelUnavailable && failure.Reason != review.ModelQuotaSpent) {
		return reply, err
	}
	tried = append(tried, endpoint.Name)
	fallback, ok := s.endpoints[endpoint.Fallback]
	if !ok || slices.Contains(tried, fallback.Name) {
		return reply, err
	}
	reply, err = s.completeOrFallBack(ctx, fallback, request, tried)
	if second, ok := errors.AsType[*review.Failure](err); ok {
		return reply, review.Fail(second.Reason, "%s. Its fallback failed too: %s", failure, second)
	}
	return reply, err
}

func (s *Session) complete(ctx context.Context, endpoint model.Endpoint, request model.Request) (model.Reply, error) {
	route, err := s.gateway.route(endpoint)
	if err != nil {
		return model.Reply{}, err
	}
	key, err := replyKey(endpoint, request)
	if err != nil {
		return model.Reply{}, review.Fail(review.TaskFailed, "a request's schema or tool parameters are not JSON: %s", err)
	}
	c := &call{session: s, route: route, endpoint: endpoint, request: request, pace: s.gateway.pace}
	reply, err := s.gateway.replies.get(ctx, flightKey{s.scope, key, request.Fresh}, c.run)
	if reply.Cached {
		s.add(review.Usage{CacheHits: 1})
	}
	return reply, err
}

// Usage is what the session has charged to its account, which includes attempts
// whose cost is unknown, at the most that they may have cost.
func (s *Session) Usage() review.Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.usage
}

func (s *Session) add(usage review.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage = s.usage.Plus(usage)
}

// masked is the second scan for secrets: a task's own masking is not trusted.
func masked(request model.Request) model.Request {
	request.System = secrets.Mask(request.System)
	request.Tools = slices.Clone(request.Tools)
	for i := range request.Tools {
		request.Tools[i].Description = secrets.Mask(request.Tools[i].Description)
	}
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		message := &request.Messages[i]
		message.Text = secrets.Mask(message.Text)
		message.ToolCalls = slices.Clone(message.ToolCalls)
		for j := range message.ToolCalls {
			message.ToolCalls[j].Arguments = secrets.Mask(message.ToolCalls[j].Arguments)
		}
	}
	return request
}
