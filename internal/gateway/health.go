package gateway

import (
	"sync"
	"time"
)

const (
	// breakerCalls is how many calls in a row must use up their retries to open the
	// breaker. Counting attempts would let one hiccup under parallel slices do it.
	breakerCalls = 3
	// longestPause keeps one wild Retry-After from closing an endpoint for good.
	longestPause = 10 * time.Minute
)

// health is what the calls of a route have learnt, for each other.
type health struct {
	mu    sync.Mutex
	state healthState
}

type healthState struct {
	// answered is true once the route has given a reply, which proves its settings.
	answered bool
	quirks   quirks
	// No call starts before pausedUntil, and all fail at once before openUntil.
	pausedUntil, openUntil time.Time
	failedCalls            int
	// cause is the fault behind the pause or the open breaker.
	cause *fault
}

func (h *health) now() healthState {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.state
}

// succeeded closes the breaker, and remembers the quirks under which it worked.
func (h *health) succeeded(under quirks) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.state.answered, h.state.failedCalls, h.state.openUntil = true, 0, time.Time{}
	h.state.quirks |= under
}

func (h *health) pause(wait time.Duration, cause *fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(min(wait, longestPause)); until.After(h.state.pausedUntil) {
		h.state.pausedUntil, h.state.cause = until, cause
	}
}

// gaveUp counts a call that used up its retries.
func (h *health) gaveUp(cause *fault, cooldown time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.state.failedCalls++; h.state.failedCalls >= breakerCalls {
		h.state.openUntil, h.state.cause = time.Now().Add(cooldown), cause
	}
}
