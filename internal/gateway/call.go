package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

const (
	defaultConcurrency = 16
	maxAttempts        = 6
	// maxRateLimits ends a call whose pauses never add up to its patience, as others sat them out.
	maxRateLimits = 20
	// maxPaidAttempts bounds the attempts that fail and may still be charged for.
	maxPaidAttempts = 3
	// maxFirstAttempts bounds those at a route that has never answered, where no
	// connection most likely means a wrong URL.
	maxFirstAttempts = 3
)

// call is one request's attempts at one endpoint.
type call struct {
	session  *Session
	route    *route
	endpoint model.Endpoint
	request  model.Request
	pace     pace

	// quirks are guesses until an attempt succeeds; only then does the route learn them.
	quirks quirks
	// loweredCap is the output cap after the server refused the request's, or zero.
	loweredCap int
	// sent is the last attempt's prompt.
	sent                      prompt
	outages, paid, rateLimits int
	waited                    time.Duration
	gaveUp                    bool
}

// run tries until there is a reply, or a fault that trying again will not cure.
func (c *call) run(ctx context.Context) (reply model.Reply, reusable bool, err error) {
	for {
		reply, err := c.attempt(ctx)
		if err == nil {
			return reply, c.reusable(reply), nil
		}
		if ctx.Err() != nil {
			return model.Reply{}, false, ctx.Err()
		}
		f, ok := errors.AsType[*fault](err)
		if !ok {
			return model.Reply{}, false, err
		}
		if !c.retries(f) {
			return model.Reply{}, false, c.route.failure(f)
		}
	}
}

// reusable leaves out what asking again may better: an empty reply, and one cut
// off by a lower cap than the request's.
func (c *call) reusable(reply model.Reply) bool {
	if reply.Truncated {
		return c.sent.MaxOutputTokens == c.request.MaxOutputTokens
	}
	return strings.TrimSpace(reply.Text) != "" || len(reply.ToolCalls) > 0
}

// attempt waits for its turn and sends once.
func (c *call) attempt(ctx context.Context) (model.Reply, error) {
	limit := cmp.Or(max(c.endpoint.Concurrency, 0), defaultConcurrency)
	if err := c.route.slots.acquire(ctx, limit); err != nil {
		return model.Reply{}, err
	}
	defer c.route.slots.release()
	if err := c.awaitHealth(ctx); err != nil {
		return model.Reply{}, err
	}
	if err := c.route.server.acquire(ctx, limit); err != nil {
		return model.Reply{}, err
	}
	defer c.route.server.release()

	reply, err := c.send(ctx)
	// The route learns before the slot is free, so that the next in line knows.
	if f, ok := errors.AsType[*fault](err); ok && ctx.Err() == nil {
		c.backOff(f)
	} else if err == nil {
		c.route.health.succeeded(c.quirks)
		c.route.slots.widen()
	}
	return reply, err
}

// awaitHealth sits out the route's pause, and fails at once if its breaker is open.
func (c *call) awaitHealth(ctx context.Context) error {
	for {
		state := c.route.health.now()
		wait := time.Until(state.pausedUntil)
		switch {
		case time.Now().Before(state.openUntil):
			return c.route.failure(state.cause)
		case wait <= 0:
			return nil
		case c.waited+wait > c.pace.patience:
			cause := *state.cause
			cause.what += fmt.Sprintf(" and needs a pause of %s", max(wait, cause.wait).Round(time.Second))
			return c.route.failure(&cause)
		}
		c.waited += wait
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// send reserves, asks and settles.
func (c *call) send(ctx context.Context) (model.Reply, error) {
	c.quirks |= c.route.health.now().quirks
	c.sent = shape(c.endpoint, c.request, c.quirks)
	sent := measure(c.sent.Request)
	output := min(cmp.Or(c.loweredCap, c.request.MaxOutputTokens), longestOutput)
	held, err := c.session.account.reserve(ctx, reservation{input: sent.estimate(), output: int64(output)})
	if err != nil {
		return model.Reply{}, err
	}
	c.sent.MaxOutputTokens = int(held.output)

	cost := held.asUsage()
	defer func() {
		c.session.account.settle(ctx, held, cost.Tokens())
		cost.Cost = c.endpoint.Price.Of(cost.InputTokens, cost.CachedInputTokens, cost.OutputTokens)
		c.session.add(cost)
	}()
	answer, f := c.ask(ctx)
	if f != nil {
		if !f.processed {
			cost = review.Usage{}
		}
		return model.Reply{}, f
	}
	cost = charge(answer, sent, held)
	if f := cmp.Or(answer.fault, truncation(sent, answer.usage.InputTokens)); f != nil {
		return model.Reply{}, f
	}
	return answer.reply, nil
}

func (c *call) ask(ctx context.Context) (answer, *fault) {
	if err := ctx.Err(); err != nil {
		return answer{}, networkFault(err, false)
	}
	ctx, cancel := context.WithTimeout(ctx, c.pace.timeout)
	defer cancel()
	a, err := c.route.provider.ask(ctx, c.route.connection, c.sent)
	f, known := errors.AsType[*fault](err)
	switch {
	case err == nil || known:
		return a, f
	case ctx.Err() != nil:
		return a, timeoutFault()
	default:
		f = noReply()
		f.said = err.Error()
		return a, f
	}
}

// backOff counts a fault of the server's, and pauses the route for all its callers.
func (c *call) backOff(f *fault) {
	var faults int
	switch f.retry {
	case never, afterAdapting:
		return
	case afterRateLimit:
		c.route.slots.narrow()
		c.rateLimits++
		faults = c.rateLimits
	default:
		c.outages++
		if f.processed {
			c.paid++
		}
		if faults = c.outages; !c.outlasts(f) {
			c.route.health.gaveUp(f, c.pace.cooldown)
			if f.wait > 0 {
				c.route.health.pause(f.wait, f)
			}
			c.gaveUp = true
			return
		}
	}
	backoff := min(c.pace.backoff<<min(faults-1, 16), c.pace.maxBackoff)
	c.route.health.pause(max(f.wait, backoff/2+rand.N(backoff/2)), f)
}

// outlasts says whether an outage is worth another attempt.
func (c *call) outlasts(f *fault) bool {
	state := c.route.health.now()
	switch {
	case f.retry == afterTimeout, state.failedCalls >= breakerCalls: // after a cooldown, one attempt decides
		return false
	case f.retry == afterSilence && !state.answered:
		return false
	case f.retry == afterNoConnection && !state.answered:
		return c.outages < maxFirstAttempts
	}
	return c.outages < maxAttempts && c.paid < maxPaidAttempts
}

// retries readies the next attempt, or says that there is none.
func (c *call) retries(f *fault) bool {
	switch f.retry {
	case never:
		return false
	case afterRateLimit:
		return c.rateLimits < maxRateLimits
	case afterAdapting:
		return c.adapt(f)
	default:
		return !c.gaveUp
	}
}

func (c *call) adapt(f *fault) bool {
	if lowered, ok := lowerCap(f, c.sent.MaxOutputTokens); ok {
		c.loweredCap = lowered
		return lowered < c.sent.MaxOutputTokens
	}
	quirk := refusedQuirk(f, c.sent)
	c.quirks |= quirk
	return quirk != 0
}
