package task

import (
	"fmt"
)

// PlanKey is the key under which a store holds the plan with that review.Plan.Key.
func PlanKey(key string) string { return storeKey("plan", key) }

// EvidenceKey is the key of that plan's evidence archive.
func EvidenceKey(key string) string { return storeKey("evidence", key) }

// SnapshotKey is the key of that plan's snapshot archive.
func SnapshotKey(key string) string { return storeKey("snapshot", key) }

// DiffKey is the key of that plan's hunks, as people are shown them.
func DiffKey(key string) string { return storeKey("diff", key) }

// storeKey holds the format, so that a blob of another format is never found.
func storeKey(kind, key string) string { return fmt.Sprintf("%s/%d/%s", kind, Version, key) }
