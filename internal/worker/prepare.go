package worker

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// prepare hands in the plan as soon as the slices can start, and only then
// sends the snapshot, which few of them need.
func (w *Worker) prepare(ctx context.Context, spec task.Spec) error {
	credentials, err := w.credentials(spec.Change.URL)
	if err != nil {
		return err
	}
	change, err := evidence.Fetch(ctx, w.WorkDir, credentials, spec)
	if err != nil {
		return err
	}
	defer change.Close()

	var known task.Cached
	if spec.Recorded == nil {
		if err := w.Manager.get(ctx, task.PathPlan+"/"+change.Key(), &known); err != nil && !errors.Is(err, errNotFound) {
			return err
		}
	}
	if known.Plan == nil {
		if known.Plan, err = w.sendEvidence(ctx, change, spec.Recorded); err != nil {
			return err
		}
	}
	if spec.Recorded == nil {
		if err := w.handIn(ctx, review.Output{Plan: known.Plan}); err != nil {
			return err
		}
	}
	wanted := spec.Settings.HasModel() && spec.Settings.ToolSteps > 0 || len(spec.Settings.Programs) > 0
	if !known.Snapshot && wanted && len(known.Plan.Slices) > 0 {
		if err := w.sendSnapshot(ctx, change, known.Plan.Key); err != nil && !errors.Is(err, errUnwanted) {
			w.Log.WarnContext(ctx, "The tools will see only the changed files", "cause", err)
		}
	}
	return nil
}

// sendEvidence prepares the change. With a recorded plan, the evidence must fit that plan.
func (w *Worker) sendEvidence(ctx context.Context, change *evidence.Change, recorded *review.Plan) (*review.Plan, error) {
	plan, all, err := change.Prepare(ctx)
	if err != nil {
		return nil, err
	}
	if recorded != nil {
		if !reflect.DeepEqual(plan.Files, recorded.Files) {
			return nil, review.Fail(review.TaskFailed, "this version of Assay divides the change differently from the one that planned it; create the run again")
		}
		plan = *recorded
	}
	return &plan, w.Manager.put(ctx, task.PathEvidence+"/"+plan.Key, func(to io.Writer) error { return task.WriteEvidence(to, all) })
}

func (w *Worker) sendSnapshot(ctx context.Context, change *evidence.Change, key string) error {
	snapshot, err := change.Snapshot(ctx)
	if err != nil {
		return err
	}
	return w.Manager.put(ctx, task.PathSnapshot+"/"+key, func(to io.Writer) error { return task.WriteSnapshot(to, snapshot) })
}

// credentials shows the pod's token only to the manager, and the clone credential
// only to the git host.
func (w *Worker) credentials(url string) (evidence.Credentials, error) {
	if w.relayed(url) {
		token, err := w.Manager.token()
		return evidence.Credentials{BearerToken: token}, err
	}
	values := map[string][]byte{}
	for _, key := range []string{task.KeyUsername, task.KeyPassword, task.KeyIdentity, task.KeyKnownHosts} {
		var err error
		if values[key], err = os.ReadFile(filepath.Join(w.CloneSecretDir, key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return evidence.Credentials{}, err
		}
	}
	return evidence.Credentials{
		Username: strings.TrimSpace(string(values[task.KeyUsername])),
		Password: strings.TrimSpace(string(values[task.KeyPassword])),
		Identity: values[task.KeyIdentity], KnownHosts: values[task.KeyKnownHosts],
	}, nil
}
