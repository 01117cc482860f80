// Package worker runs one task in a pod: it asks the manager what to do, does
// it, and hands in the output.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"

	"assay.dev/assay/internal/consumers"
	"assay.dev/assay/internal/engine"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Worker is a task's surroundings.
type Worker struct {
	Manager *Manager
	// WorkDir is scratch space, and CloneSecretDir holds the clone credential, if any.
	WorkDir, CloneSecretDir string
	Log                     *slog.Logger
}

// Run does the task and returns the pod's exit code.
func (w *Worker) Run(ctx context.Context) int {
	err := w.run(ctx)
	switch {
	case err == nil:
		return task.ExitDone
	case errors.Is(err, errUnwanted):
		w.Log.InfoContext(ctx, "Stopping", "cause", err)
		return task.ExitDone
	}
	w.Log.ErrorContext(ctx, "The task failed", "cause", err)
	if errors.Is(err, errRefused) {
		return task.ExitFatal
	}
	return task.ExitRetry
}

// diskFull matches what the system and git say of it. The next pod may have room, or another node.
var diskFull = regexp.MustCompile(`(?i)no space left on device|disk quota exceeded|out of diskspace|couldn't write '`)

func (w *Worker) run(ctx context.Context) error {
	var spec task.Spec
	if err := w.Manager.get(ctx, task.PathSpec, &spec); err != nil {
		return err
	}
	w.Log.InfoContext(ctx, "Starting", "task", spec.Name)
	var err error
	switch {
	case spec.Version != task.Version:
		err = review.Fail(review.TaskFailed, "the manager speaks task format %d and the worker format %d; give both the same image", spec.Version, task.Version)
	case spec.Kind == review.KindPrepare:
		err = w.prepareDespiteRestarts(ctx, spec)
	default:
		err = w.perform(ctx, spec)
	}
	// A failure with a known cause is the task's output, unless another attempt may help.
	if _, known := errors.AsType[*review.Failure](err); known && ctx.Err() == nil && !diskFull.MatchString(err.Error()) {
		return w.handIn(ctx, review.Output{Failure: review.AsFailure(err)})
	}
	return err
}

func (w *Worker) perform(ctx context.Context, spec task.Spec) error {
	in := engine.Inputs{
		Model: w.Manager, Knowledge: w.Manager, Dir: w.WorkDir, Env: os.Environ(), Consumers: consumers.Places{Open: w.openConsumer, Search: w.search},
		Snapshot: sync.OnceValues(func() (snapshot task.Snapshot, err error) {
			err = w.Manager.get(ctx, task.PathSnapshot, &snapshot)
			return snapshot, err
		}),
	}
	if spec.Kind.ReadsEvidence() {
		if err := w.Manager.get(ctx, task.PathEvidence, &in.Evidence); err != nil {
			return err
		}
	}
	output, err := engine.Perform(ctx, spec, in)
	if err != nil {
		return err
	}
	return w.handIn(ctx, output)
}

func (w *Worker) openConsumer(ctx context.Context, name string) (*git.Repository, error) {
	token, err := w.Manager.token()
	if err != nil {
		return nil, err
	}
	relay := w.Manager.URL + task.PathConsumers + "/" + name
	repository, err := git.Fetch(ctx, w.WorkDir, git.Remote{URL: relay, CABundle: w.Manager.CA, Credentials: git.Credentials{BearerToken: token}},
		git.Refs{Base: "HEAD", Head: "HEAD"})
	if err != nil {
		return nil, fmt.Errorf("it cannot be fetched; check that ReviewRepository %s is Ready and has an http or https url: %s", name, strings.ReplaceAll(err.Error(), relay, name))
	}
	return repository, nil
}

func (w *Worker) search(ctx context.Context, surface review.Surface) (hits consumers.Hits, err error) {
	err = w.Manager.post(ctx, task.PathSearch, surface, &hits)
	return hits, err
}

func (w *Worker) handIn(ctx context.Context, output review.Output) error {
	if err := w.Manager.post(ctx, task.PathOutput, output, nil); err != nil {
		return fmt.Errorf("handing in the output: %w", err)
	}
	if cause := output.Cause(); cause != nil {
		w.Log.WarnContext(ctx, "Recorded a failure", "reason", cause.Reason, "cause", cause.Message)
	} else {
		w.Log.InfoContext(ctx, "Recorded the output")
	}
	return nil
}
