// Package quota holds a profile to its daily and monthly caps. The counts are in the
// profile's status, so they outlast restarts and pruned runs.
package quota

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/gateway"
)

// Meter counts tokens before they are spent.
type Meter struct {
	client client.Client
	reader client.Reader
	clock  clock.PassiveClock
	// mu spares concurrent runs conflicts with each other.
	mu sync.Mutex
}

// New returns a meter that writes through c and reads through the uncached reader.
func New(c client.Client, reader client.Reader, clock clock.PassiveClock) *Meter {
	return &Meter{client: c, reader: reader, clock: clock}
}

// Tab is one spender's draw on a profile. It is a gateway.Bank that needs both the caps and another bank to agree.
type Tab struct {
	meter     *Meter
	profile   client.ObjectKey
	namespace string
	inner     gateway.Bank

	mu sync.Mutex
	// date is that of the last debit, and taken is what was debited on it.
	date  string
	taken int64
}

// Tab opens one for a namespace.
func (m *Meter) Tab(profile client.ObjectKey, namespace string, inner gateway.Bank) *Tab {
	return &Tab{meter: m, profile: profile, namespace: namespace, inner: inner}
}

// Debit implements gateway.Bank.
func (t *Tab) Debit(ctx context.Context, want int64) (int64, error) {
	today := t.meter.clock.Now().UTC().Format(time.DateOnly)
	allowed := want
	err := t.meter.update(ctx, t.profile, func(profile *v1alpha1.ReviewProfile) {
		profile.Status.Spending, allowed = debit(profile.Status.Spending, &profile.Spec.Budget, today, t.namespace, want)
	})
	if err != nil || allowed == 0 {
		return 0, err
	}
	t.mu.Lock()
	if t.date != today {
		t.date, t.taken = today, 0
	}
	t.taken += allowed
	t.mu.Unlock()
	granted, err := t.inner.Debit(ctx, allowed)
	return granted, errors.Join(err, t.Refund(ctx, allowed-granted))
}

// Refund gives back tokens that will not be spent. Those of an earlier day stay counted.
func (t *Tab) Refund(ctx context.Context, tokens int64) error {
	t.mu.Lock()
	tokens = min(tokens, t.taken)
	t.taken -= tokens
	date := t.date
	t.mu.Unlock()
	if tokens == 0 {
		return nil
	}
	return t.meter.update(ctx, t.profile, func(profile *v1alpha1.ReviewProfile) {
		if spending := profile.Status.Spending; spending != nil && spending.Date == date {
			for i := range spending.Namespaces {
				if s := &spending.Namespaces[i]; s.Name == t.namespace {
					s.Day, s.Month = max(s.Day-tokens, 0), max(s.Month-tokens, 0)
				}
			}
		}
	})
}

// update does nothing for a profile that has no cap, or is gone.
func (m *Meter) update(ctx context.Context, key client.ObjectKey, change func(*v1alpha1.ReviewProfile)) error {
	var cached v1alpha1.ReviewProfile
	if err := m.client.Get(ctx, key, &cached); err != nil || cached.Spec.Budget.Caps == (v1alpha1.Caps{}) && cached.Spec.Budget.PerNamespace == (v1alpha1.Caps{}) {
		return client.IgnoreNotFound(err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var profile v1alpha1.ReviewProfile
		if err := m.reader.Get(ctx, key, &profile); err != nil {
			return err
		}
		change(&profile)
		return m.client.Status().Update(ctx, &profile)
	})
}

// debit turns the calendar to today, and grants as much as every cap allows.
func debit(before *v1alpha1.Spending, budget *v1alpha1.Budget, today, namespace string, want int64) (*v1alpha1.Spending, int64) {
	const month = len("2006-01")
	after := &v1alpha1.Spending{Date: today}
	// A clock that was put back must not start a new day.
	if before != nil && before.Date >= today[:month] {
		after.Date, after.Namespaces = max(today, before.Date), slices.Clone(before.Namespaces)
	}
	own := slices.IndexFunc(after.Namespaces, func(s v1alpha1.Spender) bool { return s.Name == namespace })
	if own < 0 && len(after.Namespaces) == v1alpha1.MaxSpenders {
		return before, 0
	} else if own < 0 {
		own, after.Namespaces = len(after.Namespaces), append(after.Namespaces, v1alpha1.Spender{Name: namespace})
	}
	var all v1alpha1.Spender
	for i := range after.Namespaces {
		s := &after.Namespaces[i]
		if before == nil || before.Date != after.Date {
			s.Day = 0
		}
		all.Day, all.Month = all.Day+s.Day, all.Month+s.Month
	}
	spender := &after.Namespaces[own]
	granted := min(want, room(budget.Caps, &all), room(budget.PerNamespace, spender))
	spender.Day, spender.Month = spender.Day+granted, spender.Month+granted
	return after, granted
}

func room(caps v1alpha1.Caps, spent *v1alpha1.Spender) int64 {
	return max(min(cmp.Or(caps.TokensPerDay, math.MaxInt64)-spent.Day, cmp.Or(caps.TokensPerMonth, math.MaxInt64)-spent.Month), 0)
}
