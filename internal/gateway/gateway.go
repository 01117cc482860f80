// Package gateway is the one door to models.
package gateway

import (
	"context"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

// Gateway holds what all runs share.
type Gateway struct{ cache *store.Store }

// New returns a gateway that keeps replies in cache, which may be nil.
func New(cache *store.Store) *Gateway { return &Gateway{cache: cache} }

// Session is one task's use of the gateway.
type Session struct{}

// Session opens a session.
func (g *Gateway) Session(scope string, endpoints []model.Endpoint, account *Account) *Session {
	return &Session{}
}

// Complete asks a model.
func (s *Session) Complete(context.Context, model.Request) (model.Reply, error) {
	return model.Reply{}, review.Fail(review.ModelUnavailable, "no provider is linked")
}

// Usage is what the session has spent.
func (s *Session) Usage() review.Usage { return review.Usage{} }
