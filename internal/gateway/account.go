package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"assay.dev/assay/internal/review"
)

// minOutputTokens is the least that a tight budget lowers an output cap to. Below
// it a review is cut off, and its input is paid for nothing.
const minOutputTokens = 1024

// Bank holds a run's budget.
type Bank interface {
	// Debit grants want tokens, or what is left if that is less. Tokens never come
	// back, so whatever a dead process held counts as spent.
	Debit(ctx context.Context, want int64) (granted int64, err error)
}

// FixedBank returns a Bank in memory that grants limit tokens in all.
func FixedBank(limit int64) Bank { return &fixedBank{left: max(limit, 0)} }

type fixedBank struct {
	mu   sync.Mutex
	left int64
}

func (b *fixedBank) Debit(_ context.Context, want int64) (int64, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	granted := min(want, b.left)
	b.left -= granted
	return granted, nil
}

// errBank marks a fault in debiting, which is neither final nor the model's.
var errBank = errors.New("debiting the run's budget")

// Account spends one run's budget. The run's tasks share it.
type Account struct {
	bank Bank
	// turn admits one reservation at a time, so that small calls cannot starve a
	// large one, and no shortfall is debited twice.
	turn chan struct{}
	// settled wakes the reservation whose turn it is.
	settled chan struct{}

	mu sync.Mutex
	// allowance is debited, and neither reserved nor spent. It is negative after a
	// call that cost more than it reserved.
	allowance int64
	reserved  int64
}

// NewAccount opens an account that draws on bank.
func NewAccount(bank Bank) *Account {
	return &Account{bank: bank, turn: make(chan struct{}, 1), settled: make(chan struct{}, 1)}
}

// Drain gives up the allowance that no call holds, and says how much that was.
func (a *Account) Drain() int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	unspent := max(a.allowance, 0)
	a.allowance -= unspent
	return unspent
}

// reservation is what one attempt may spend.
type reservation struct{ input, output int64 }

func (r reservation) total() int64 { return r.input + r.output }

// reserve sets tokens aside, with a lower output cap if only that fits. The caller must settle them.
func (a *Account) reserve(ctx context.Context, want reservation) (reservation, error) {
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return reservation{}, ctx.Err()
	}
	if err := a.cover(ctx, want.total()); err != nil {
		return reservation{}, err
	}
	for {
		if got, wait, err := a.take(want); !wait {
			return got, err
		}
		select {
		case <-a.settled:
		case <-ctx.Done():
			return reservation{}, ctx.Err()
		}
	}
}

// cover debits until the allowance holds tokens or the bank is empty.
func (a *Account) cover(ctx context.Context, tokens int64) error {
	for {
		a.mu.Lock()
		shortfall := tokens - a.allowance
		a.mu.Unlock()
		if shortfall <= 0 {
			return nil
		}
		granted, err := a.bank.Debit(ctx, shortfall)
		if err != nil {
			return fmt.Errorf("%w: %w", errBank, err)
		}
		a.mu.Lock()
		a.allowance += granted
		a.mu.Unlock()
		if granted < shortfall {
			return nil
		}
	}
}

// take reserves from the allowance, or says to wait for calls in flight.
func (a *Account) take(want reservation) (got reservation, wait bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.allowance < want.total() {
		least := want.input + min(want.output, minOutputTokens)
		if a.reserved > 0 {
			return reservation{}, true, nil
		}
		if a.allowance < least {
			return reservation{}, false, review.Fail(review.BudgetExhausted,
				"the token budget is spent: the next call needs %d tokens and %d are left; raise budget.tokensPerRun or its caps in the profile, or --budget",
				least, max(a.allowance, 0))
		}
		want.output = a.allowance - want.input
	}
	a.allowance -= want.total()
	a.reserved += want.total()
	return want, false, nil
}

// settle ends a reservation, of which spent tokens were used.
func (a *Account) settle(ctx context.Context, held reservation, spent int64) {
	a.mu.Lock()
	a.reserved -= held.total()
	a.allowance += held.total() - spent
	overdrawn := a.allowance < 0
	a.mu.Unlock()
	select {
	case a.settled <- struct{}{}:
	default:
	}
	if overdrawn {
		a.repay(ctx)
	}
}

// repay debits an overdraft at once, so that a restart does not forget it. If it
// cannot, the next reservation does, as part of its shortfall.
func (a *Account) repay(ctx context.Context) {
	select {
	case a.turn <- struct{}{}:
		_ = a.cover(ctx, 0)
		<-a.turn
	default:
	}
}
