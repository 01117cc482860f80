package local

import (
	"fmt"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

// memoryKey is empty if the review belongs to no series, or nothing is kept.
func (r *run) memoryKey() string {
	if r.Cache == nil || r.prepared.change == nil || r.prepared.change.Series() == "" {
		return ""
	}
	return fmt.Sprintf("memory/%d/%s", review.MemoryVersion, r.prepared.change.Series())
}

// recall returns the memory of this checkout and branch, or nil.
func (r *run) recall() *review.Memory {
	var memory review.Memory
	if key := r.memoryKey(); key == "" || !r.Cache.GetJSON(cacheScope, key, &memory) {
		return nil
	}
	return &memory
}

// remember does without the memory if it cannot be written: the next review then reads more.
func (r *run) remember() {
	if key, memory := r.memoryKey(), review.Remember(r.state, ""); key != "" && memory != nil {
		_ = r.Cache.PutJSON(cacheScope, key, memory)
	}
}

// Amend changes a series' memory, if there is one, for its next review.
func Amend(cache *store.Store, series string, change func(*review.Memory)) error {
	var memory review.Memory
	if cache == nil || series == "" || !cache.GetJSON(cacheScope, series, &memory) {
		return nil
	}
	change(&memory)
	return cache.PutJSON(cacheScope, series, &memory)
}
