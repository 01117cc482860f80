package task

// PlanKey is the key under which a store holds the plan with that review.Plan.Key.
func PlanKey(key string) string { return "plan/" + key }

// EvidenceKey is the key of that plan's evidence archive.
func EvidenceKey(key string) string { return "evidence/" + key }

// SnapshotKey is the key of that plan's snapshot archive.
func SnapshotKey(key string) string { return "snapshot/" + key }
