package trigger

import (
	"context"

	"assay.dev/assay/internal/publish"
)

// settleDeleted ends the pending status of a run that was deleted before it finished.
// Runs have no finalizer, so it could not do that itself.
func (v *visit) settleDeleted(ctx context.Context) error {
	gone := v.state.Current
	if gone.UID == "" || v.currentRun() != nil || v.busy() || !v.repository.Spec.PublishesToForge() {
		return nil
	}
	defer v.Series.Hold(v.repository, v.key)()
	if latest, err := v.Series.Get(ctx, v.repository, v.key); err != nil || latest.Current != gone {
		return err
	}
	return publish.Abandon(ctx, v.host, v.key.Number, gone.Head)
}
