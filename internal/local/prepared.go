package local

import (
	"context"
	"io"
	"os"
	"sync"

	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/task"
)

// cacheScope is shared by all of a user's checkouts: keys are digests of content.
const cacheScope = "local"

// prepared is a pinned change and its evidence, made afresh or found in the cache.
// A failure to read the cache is a miss, and a failure to write it is ignored.
type prepared struct {
	change *evidence.Change
	key    string
	// cache is nil if there is none, or if this change must not be kept in it.
	cache   *store.Store
	archive *os.File
	saving  sync.WaitGroup

	evidence func(review.Slice) (task.Evidence, error)
	snapshot func() (task.Snapshot, error)
}

func (p *prepared) prepare(ctx, whole context.Context, options *Options, spec task.Spec) (*review.Plan, error) {
	var err error
	if p.change, err = evidence.OpenLocal(ctx, options.Dir, spec); err != nil {
		return nil, err
	}
	p.key, p.cache = p.change.Key(), options.Cache
	p.snapshot = sync.OnceValues(func() (task.Snapshot, error) { return p.loadSnapshot(whole) })
	if plan := p.cachedPlan(); plan != nil {
		return plan, nil
	}
	plan, all, err := p.change.Prepare(ctx)
	if err != nil {
		return nil, err
	}
	p.evidence = func(slice review.Slice) (task.Evidence, error) { return all.For(slice), nil }
	if !plan.Reusable() {
		p.cache = nil
	}
	p.save(func() error {
		if err := p.cache.Put(cacheScope, task.EvidenceKey(p.key), func(w io.Writer) error { return task.WriteEvidence(w, all) }); err != nil {
			return err
		}
		return p.cache.PutJSON(cacheScope, task.PlanKey(p.key), plan)
	})
	return &plan, nil
}

// cachedPlan keeps the plan's evidence open, so that eviction cannot take it mid-review.
func (p *prepared) cachedPlan() *review.Plan {
	var plan review.Plan
	if p.cache == nil || !p.cache.GetJSON(cacheScope, task.PlanKey(p.key), &plan) {
		return nil
	}
	archive, err := p.cache.Open(cacheScope, task.EvidenceKey(p.key))
	if err != nil {
		return nil
	}
	p.archive = archive
	p.evidence = func(slice review.Slice) (task.Evidence, error) { return task.ReadEvidence(archive, slice) }
	return &plan
}

func (p *prepared) loadSnapshot(ctx context.Context) (task.Snapshot, error) {
	if p.cache != nil {
		if archive, err := p.cache.Open(cacheScope, task.SnapshotKey(p.key)); err == nil {
			defer archive.Close()
			return task.ReadSnapshot(archive)
		}
	}
	snapshot, err := p.change.Snapshot(ctx)
	if err == nil {
		p.save(func() error {
			return p.cache.Put(cacheScope, task.SnapshotKey(p.key), func(w io.Writer) error { return task.WriteSnapshot(w, snapshot) })
		})
	}
	return snapshot, err
}

// save writes to the cache while the model works.
func (p *prepared) save(write func() error) {
	if p.cache != nil {
		p.saving.Go(func() { _ = write() })
	}
}

// close has nothing to tell of a failure: the review's result does not depend on it.
func (p *prepared) close() {
	p.saving.Wait()
	if p.archive != nil {
		_ = p.archive.Close()
	}
	if p.change != nil {
		_ = p.change.Close()
	}
}
