package worker

import (
	"context"
	"regexp"
	"time"

	"assay.dev/assay/internal/task"
)

// relayPauses outlast a restart of the API server, without which the manager cannot read a credential.
var relayPauses = []time.Duration{firstPause, time.Second, 4 * time.Second, 10 * time.Second, 20 * time.Second}

var (
	// cutOff is what git says of a server that is away, or goes while it answers.
	cutOff = regexp.MustCompile(`cannot reach|RPC failed|early EOF|unexpected disconnect`)
	// hostDown is the manager's word that it is there, and the git host is not.
	hostDown = regexp.MustCompile(`(error:|HTTP) 502`)
)

func (w *Worker) relayed(url string) bool { return url == w.Manager.URL+task.PathGit }

// prepareDespiteRestarts starts over if a fetch through the manager was cut off, since git does not try again.
func (w *Worker) prepareDespiteRestarts(ctx context.Context, spec task.Spec) error {
	err := w.prepare(ctx, spec)
	for _, pause := range relayPauses {
		if err == nil || !w.relayed(spec.Change.URL) || !cutOff.MatchString(err.Error()) || hostDown.MatchString(err.Error()) {
			break
		}
		w.Log.InfoContext(ctx, "Starting over", "cause", err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		// This waits until a manager is back.
		if err = w.Manager.get(ctx, task.PathSpec, nil); err == nil {
			err = w.prepare(ctx, spec)
		}
	}
	return err
}
