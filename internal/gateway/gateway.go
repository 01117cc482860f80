// Package gateway is the one door to models. It masks secrets, answers from its
// cache, holds each run to its budget, and shares the limits of an endpoint among
// all who call it.
//
// A call passes through Session.Complete (fallback), replies (cache), call
// (retries) and a provider (one HTTP exchange).
package gateway

import (
	"sync"
	"time"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

// pace says how long the gateway waits.
type pace struct {
	// backoff is the first wait before a retry. It doubles up to maxBackoff.
	backoff, maxBackoff time.Duration
	// patience is how long one call waits out rate limits, in all.
	patience time.Duration
	// cooldown is how long an open circuit breaker fails calls at once.
	cooldown time.Duration
	// timeout bounds one attempt.
	timeout time.Duration
}

var defaultPace = pace{
	backoff:    500 * time.Millisecond,
	maxBackoff: 20 * time.Second,
	patience:   3 * time.Minute,
	cooldown:   15 * time.Second,
	timeout:    10 * time.Minute,
}

// Gateway holds what all runs share. A process needs one.
type Gateway struct {
	replies *replies
	pace    pace

	mu      sync.Mutex
	routes  map[string]*route
	servers map[string]*limiter
}

// New returns a gateway that keeps replies in cache, which may be nil.
func New(cache *store.Store) *Gateway {
	return &Gateway{
		replies: &replies{store: cache, flights: map[flightKey]*flight{}},
		pace:    defaultPace,
		routes:  map[string]*route{},
		servers: map[string]*limiter{},
	}
}

// Session opens one task's use of the endpoints. It shares cached replies only
// with sessions of the same scope, and spends from account.
func (g *Gateway) Session(scope string, endpoints []model.Endpoint, account *Account) *Session {
	byName := make(map[string]model.Endpoint, len(endpoints))
	for _, endpoint := range endpoints {
		byName[endpoint.Name] = endpoint
	}
	return &Session{gateway: g, scope: scope, endpoints: byName, account: account}
}

// route finds what is known of an endpoint. The key is part of its identity, so
// that one team's rate limit or bad key never stops another's calls.
func (g *Gateway) route(endpoint model.Endpoint) (*route, error) {
	id := review.Digest(string(endpoint.Provider), endpoint.URL, endpoint.Model, endpoint.APIKey, endpoint.CABundle)
	g.mu.Lock()
	defer g.mu.Unlock()
	if known, ok := g.routes[id]; ok {
		return known, nil
	}
	r, err := newRoute(endpoint)
	if err != nil {
		return nil, err
	}
	if g.servers[r.address] == nil {
		g.servers[r.address] = &limiter{}
	}
	r.server = g.servers[r.address]
	g.routes[id] = r
	return r, nil
}
