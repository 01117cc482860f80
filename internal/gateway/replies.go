package gateway

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

// replyPrefix versions the stored form of a reply and what its key covers.
const replyPrefix = "reply/v1/"

// replyKey covers all that shapes a reply. It names what to leave out, so that a
// new field is covered from the start.
func replyKey(endpoint model.Endpoint, request model.Request) (string, error) {
	endpoint.Name, endpoint.APIKey, endpoint.CABundle, endpoint.Fallback, endpoint.Concurrency = "", "", "", "", 0
	endpoint.Price, request.Model, request.Fresh = model.Price{}, "", false
	text, err := json.Marshal([]any{endpoint, request})
	return replyPrefix + review.Digest(string(text)), err
}

// replies sees that a reply is paid for once.
type replies struct {
	store *store.Store // nil if there is none

	mu      sync.Mutex
	flights map[flightKey]*flight
}

type flightKey struct {
	scope, key string
	fresh      bool
}

// flight is a request on its way, whose reply identical requests wait for.
type flight struct {
	done  chan struct{}
	reply *model.Reply // nil if there is none to share
}

// asker gets a reply from a model, and says whether it is fit to be used again.
type asker func(context.Context) (reply model.Reply, reusable bool, err error)

func (r *replies) get(ctx context.Context, key flightKey, ask asker) (model.Reply, error) {
	for {
		f, first := r.join(key)
		if first {
			return r.lead(ctx, key, f, ask)
		}
		select {
		case <-f.done:
		case <-ctx.Done():
			return model.Reply{}, ctx.Err()
		}
		// A failure is not shared: it may be the other run's budget, key or cancellation.
		if f.reply != nil {
			reply := *f.reply
			reply.ToolCalls, reply.Cached = slices.Clone(reply.ToolCalls), true
			return reply, nil
		}
	}
}

func (r *replies) join(key flightKey) (f *flight, first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f, ok := r.flights[key]; ok {
		return f, false
	}
	r.flights[key] = &flight{done: make(chan struct{})}
	return r.flights[key], true
}

func (r *replies) lead(ctx context.Context, key flightKey, f *flight, ask asker) (model.Reply, error) {
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.flights, key)
		close(f.done)
	}()
	var stored model.Reply
	if r.store != nil && !key.fresh && r.store.GetJSON(key.scope, key.key, &stored) {
		stored.Cached = true
		return stored, nil
	}
	reply, reusable, err := ask(ctx)
	if reusable {
		shared := reply
		shared.ToolCalls = slices.Clone(reply.ToolCalls)
		f.reply = &shared
		if r.store != nil {
			_ = r.store.PutJSON(key.scope, key.key, reply) // a full disk costs a later run tokens, not this one its reply
		}
	}
	return reply, err
}
