package workerapi

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// A prepare Job sends the snapshot after the plan, while the slices start.
const (
	snapshotPoll = 100 * time.Millisecond
	snapshotWait = time.Minute
)

// getPlan answers with the plan of an earlier run of the same change, if the
// store still has all that goes with it.
func (c *call) getPlan() error {
	key, namespace := c.request.PathValue("key"), c.run.Namespace
	var plan review.Plan
	if !c.Store.GetJSON(namespace, task.PlanKey(key), &plan) || !c.Store.Has(namespace, task.EvidenceKey(key)) {
		return refuse(http.StatusNotFound, "no plan is cached under that key")
	}
	return c.reply(task.Cached{Plan: &plan, Snapshot: c.Store.Has(namespace, task.SnapshotKey(key))})
}

func (c *call) putEvidence() error { return c.put(task.EvidenceKey(c.request.PathValue("key"))) }

func (c *call) putSnapshot() error { return c.put(task.SnapshotKey(c.request.PathValue("key"))) }

func (c *call) put(key string) error {
	err := c.Store.Put(c.run.Namespace, key, func(w io.Writer) error {
		_, err := io.Copy(w, c.request.Body)
		return err
	})
	if err != nil && c.request.Context().Err() == nil {
		return review.Fail("StoreFailed", "the manager could not store the evidence: %s", err)
	}
	c.book.Wake(c.request.Context())
	return err
}

func (c *call) getEvidence() error {
	evidence, err := c.evidence(c.state.Plan(), c.task.Slice)
	if err != nil {
		return err
	}
	return c.reply(evidence)
}

func (c *call) evidence(plan *review.Plan, slice review.Slice) (task.Evidence, error) {
	archive, err := c.Store.Open(c.run.Namespace, task.EvidenceKey(plan.Key))
	if errors.Is(err, fs.ErrNotExist) {
		c.book.Wake(c.request.Context())
		return task.Evidence{}, refuse(http.StatusServiceUnavailable, "the evidence was lost, and is being prepared again")
	}
	if err != nil {
		return task.Evidence{}, err
	}
	defer archive.Close()
	return task.ReadEvidence(archive, slice)
}

func (c *call) getSnapshot() error {
	snapshot, err := c.snapshot()
	if err != nil {
		return refuse(http.StatusNotFound, "there is no snapshot of the repository")
	}
	return c.reply(snapshot)
}

func (c *call) snapshot() (task.Snapshot, error) {
	key := task.SnapshotKey(c.state.Plan().Key)
	// However the wait ends, opening the archive tells whether it came.
	_ = wait.PollUntilContextTimeout(c.request.Context(), snapshotPoll, snapshotWait, true, func(ctx context.Context) (bool, error) {
		return !c.preparing(ctx) || c.Store.Has(c.run.Namespace, key), nil
	})
	archive, err := c.Store.Open(c.run.Namespace, key)
	if err != nil {
		return task.Snapshot{}, err
	}
	defer archive.Close()
	return task.ReadSnapshot(archive)
}

// preparing reports whether a Job that sends a snapshot may still be at work.
func (c *call) preparing(ctx context.Context) bool {
	for _, name := range []string{string(review.KindPrepare), task.Restore.Name} {
		var job batchv1.Job
		err := c.Client.Get(ctx, client.ObjectKey{Namespace: c.run.Namespace, Name: owned.Name(c.run, name)}, &job)
		if err == nil && job.Status.Succeeded+job.Status.Failed == 0 || job.Status.Active > 0 {
			return true
		}
	}
	return false
}
