package gateway

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// watchedBank records what a bank grants.
type watchedBank struct {
	Bank
	granted, debits atomic.Int64
	fail            func() bool
}

var errConflict = errors.New("conflict")

func (b *watchedBank) Debit(ctx context.Context, want int64) (int64, error) {
	if b.fail != nil && b.fail() {
		return 0, errConflict
	}
	granted, err := b.Bank.Debit(ctx, want)
	b.granted.Add(granted)
	b.debits.Add(1)
	return granted, err
}

func TestOnlyTheShortfallIsDebited(t *testing.T) {
	g, bank := NewWithT(t), &watchedBank{Bank: FixedBank(10_000)}
	account, want := NewAccount(bank), reservation{1000, 4000}
	g.Expect(account.reserve(t.Context(), want)).To(Equal(want))
	account.settle(t.Context(), want, 1200)
	g.Expect(account.reserve(t.Context(), want)).To(Equal(want))
	account.settle(t.Context(), want, 0)
	g.Expect(account.reserve(t.Context(), want)).To(Equal(want))
	g.Expect([]int64{bank.granted.Load(), bank.debits.Load()}).To(Equal([]int64{6200, 2}))
}

func TestATightBudgetLowersTheCapDownToAFloor(t *testing.T) {
	g := NewWithT(t)
	g.Expect(NewAccount(FixedBank(2024)).reserve(t.Context(), reservation{1000, 4000})).To(Equal(reservation{1000, 1024}))
	g.Expect(NewAccount(FixedBank(1256)).reserve(t.Context(), reservation{1000, 256})).To(Equal(reservation{1000, 256}))
	_, err := NewAccount(FixedBank(2023)).reserve(t.Context(), reservation{1000, 4000})
	g.Expect(err).To(failWith(review.BudgetExhausted, "needs 2024 tokens and 2023 are left; raise budget.tokensPerRun"))
}

func TestAReservationWaitsForCallsInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, account, want := NewWithT(t), NewAccount(FixedBank(8000)), reservation{1000, 4000}
		g.Expect(account.reserve(t.Context(), want)).To(Equal(want))
		second := make(chan reservation, 1)
		go func() {
			got, _ := account.reserve(t.Context(), want)
			second <- got
		}()
		synctest.Wait()
		g.Expect(second).To(BeEmpty())
		account.settle(t.Context(), want, 1100)
		g.Expect(<-second).To(Equal(want))
	})
}

func TestAnOverdraftIsDebitedAtOnce(t *testing.T) {
	g, bank := NewWithT(t), &watchedBank{Bank: FixedBank(10_000)}
	account, want := NewAccount(bank), reservation{1000, 1000}
	g.Expect(account.reserve(t.Context(), want)).To(Equal(want))
	account.settle(t.Context(), want, 2500)
	g.Expect(bank.granted.Load()).To(BeEquivalentTo(2500))
}

func TestNothingIsSentUnlessTheBankGrantsIt(t *testing.T) {
	g, s := NewWithT(t), serve(t, model.OpenAI)
	account := NewAccount(&watchedBank{fail: func() bool { return true }})
	g.Expect(New(nil).Session("team", []model.Endpoint{s.endpoint}, account).Complete(t.Context(), question("a"))).Error().To(MatchError(errConflict))
	g.Expect(s.sent()).To(BeEmpty())
}

func TestAnImplausibleFigureCostsTheWholeReservation(t *testing.T) {
	for _, usage := range []string{
		`null`, `{"prompt_tokens":0,"completion_tokens":0}`, `{"prompt_tokens":20}`, `{"completion_tokens":5}`,
		`{"prompt_tokens":-90,"completion_tokens":5}`, `{"prompt_tokens":20,"completion_tokens":-5}`,
		`{"prompt_tokens":900000,"completion_tokens":5}`, `{"prompt_tokens":20,"completion_tokens":9223372036854775807}`,
	} {
		g, session := NewWithT(t), open(New(nil), serve(t, model.OpenAI, completion(usage)).endpoint)
		g.Expect(session.Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred())
		g.Expect(session.Usage()).To(Equal(review.Usage{Calls: 1, InputTokens: measure(question("a")).estimate(), OutputTokens: 4000}), usage)
	}
}

// Tasks of two accounts, as before and after a restart, spend from one unreliable bank.
func TestTheBudgetHoldsUnderConcurrency(t *testing.T) {
	for seed := range uint64(200) {
		g, limit := NewWithT(t), rand.New(rand.NewPCG(seed, 0)).Int64N(200_000)
		var debits, exposed atomic.Int64 // exposed is what is spent, or in flight
		bank := &watchedBank{Bank: FixedBank(limit), fail: func() bool { return debits.Add(1)%7 == 0 }}
		accounts := []*Account{NewAccount(bank), NewAccount(bank)}
		var tasks sync.WaitGroup
		for task := range uint64(8) {
			tasks.Go(func() {
				random, account := rand.New(rand.NewPCG(seed, task+1)), accounts[task%2]
				for range 12 {
					ctx, cancel := context.WithCancel(t.Context())
					if random.IntN(10) == 0 {
						go cancel()
					}
					want := reservation{random.Int64N(5000), 1 + random.Int64N(8000)}
					if held, err := account.reserve(ctx, want); err == nil {
						if now := exposed.Add(held.total()); now > bank.granted.Load() || held.input != want.input ||
							held.output > want.output || held.output < min(want.output, minOutputTokens) {
							t.Errorf("seed %d: got %v for %v, with %d exposed", seed, held, want, now)
						}
						runtime.Gosched()
						spent := []int64{0, held.total(), random.Int64N(held.total())}[random.IntN(3)]
						exposed.Add(spent - held.total())
						account.settle(ctx, held, spent)
					}
					cancel()
				}
			})
		}
		tasks.Wait()
		g.Expect(bank.granted.Load()).To(BeNumerically("<=", limit), "seed %d", seed)
		g.Expect(accounts[0].reserved+accounts[1].reserved).To(BeZero(), "seed %d", seed)
		g.Expect(accounts[0].allowance+accounts[1].allowance+exposed.Load()).To(Equal(bank.granted.Load()), "seed %d: no token is lost or made", seed)
	}
}
