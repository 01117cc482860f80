package ledger

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

// ErrOver means that a run has finished, was cancelled or is gone, so it spends nothing more.
var ErrOver = errors.New("the run is over")

// debitBackoff outlasts a burst of the reconciler's own writes to the status.
var debitBackoff = wait.Backoff{Steps: 12, Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 0.5}

// bank debits tokens in the run's status before the gateway may spend them. The
// write is conditional, so the limit holds across restarts and a change of leader.
type bank struct{ *Book }

// Debit implements gateway.Bank.
func (b bank) Debit(ctx context.Context, want int64) (int64, error) {
	limit := b.Admission().Settings.Budget
	var granted int64
	err := retry.RetryOnConflict(debitBackoff, func() error {
		var run v1alpha1.ReviewRun
		if err := b.ledger.reader.Get(ctx, client.ObjectKeyFromObject(b.run), &run); client.IgnoreNotFound(err) != nil {
			return err
		}
		if run.UID != b.run.UID || run.Finished() || run.Spec.Cancel {
			return ErrOver
		}
		if run.Status.Budget == nil {
			run.Status.Budget = &v1alpha1.BudgetStatus{Limit: limit}
		}
		if granted = max(min(want, limit-run.Status.Budget.Debited), 0); granted == 0 {
			return nil
		}
		run.Status.Budget.Debited += granted
		return b.ledger.client.Status().Update(ctx, &run)
	})
	if err != nil {
		return 0, err
	}
	return granted, nil
}
