package gateway

import (
	"context"
	"fmt"

	"assay.dev/assay/internal/model"
)

// probeTokens is enough for one probe, with its retries.
const probeTokens = 2000

// Probe puts a very short question to each endpoint itself, past the cache and its fallback.
func (g *Gateway) Probe(ctx context.Context, scope string, endpoints []model.Endpoint) error {
	for _, endpoint := range endpoints {
		session := g.Session(scope, []model.Endpoint{endpoint}, NewAccount(FixedBank(probeTokens)))
		question := model.Request{Model: endpoint.Name, Messages: []model.Message{{Role: model.RoleUser, Text: "Say OK."}}, MaxOutputTokens: 16, Fresh: true}
		if _, err := session.Complete(ctx, question); err != nil {
			return fmt.Errorf("%s: %w", endpoint.Name, err)
		}
	}
	return nil
}
