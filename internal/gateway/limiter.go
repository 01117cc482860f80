package gateway

import (
	"context"
	"slices"
	"sync"
)

// answersPerStep is how many answers raise a lowered ceiling by one.
const answersPerStep = 8

// limiter bounds the calls in flight, and admits those that wait in order. Each
// caller brings its limit, as profiles differ and change.
type limiter struct {
	mu       sync.Mutex
	inFlight int
	waiting  []*waiter
	// ceiling is the limit that a server has shown by refusing calls, or zero.
	ceiling, answers int
}

type waiter struct {
	limit    int
	admitted chan struct{}
}

func (l *limiter) acquire(ctx context.Context, limit int) error {
	w := &waiter{limit: limit, admitted: make(chan struct{})}
	l.change(func() { l.waiting = append(l.waiting, w) })
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
		l.change(func() {
			if i := slices.Index(l.waiting, w); i >= 0 {
				l.waiting = slices.Delete(l.waiting, i, i+1)
			} else {
				l.inFlight-- // admitted meanwhile
			}
		})
		return ctx.Err()
	}
}

func (l *limiter) release() { l.change(func() { l.inFlight-- }) }

// narrow lowers the ceiling to the calls in flight, less the caller's, which was one too many.
func (l *limiter) narrow() {
	l.change(func() { l.ceiling, l.answers = max(l.inFlight-1, 1), 0 })
}

// widen counts an answer toward raising the ceiling again.
func (l *limiter) widen() {
	l.change(func() {
		if l.answers++; l.ceiling > 0 && l.answers%answersPerStep == 0 {
			l.ceiling++
		}
	})
}

// change applies a change, and admits whom it makes room for.
func (l *limiter) change(apply func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	apply()
	l.waiting = slices.DeleteFunc(l.waiting, func(w *waiter) bool {
		if l.inFlight >= w.limit || (l.ceiling > 0 && l.inFlight >= l.ceiling) {
			return false
		}
		l.inFlight++
		close(w.admitted)
		return true
	})
}
