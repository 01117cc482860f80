package ledger

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// The states of a task that has a record.
const (
	TaskSucceeded = "Succeeded"
	TaskFailed    = "Failed"
)

// TaskStatus describes a task that has a record.
func TaskStatus(task *review.Task, record *review.Record) v1alpha1.TaskStatus {
	status := v1alpha1.TaskStatus{Name: task.Name, State: TaskSucceeded, Files: int32(len(task.Slice.Paths())), Usage: Usage(record.Usage)}
	if record.Result != nil {
		status.Message = record.Result.Summary
	}
	if failure := record.Cause(); failure != nil {
		status.State, status.Message = TaskFailed, failure.Message
	}
	if !record.Started.IsZero() {
		status.Duration = &metav1.Duration{Duration: record.Finished.Sub(record.Started).Round(time.Millisecond)}
	}
	return status
}

// Usage is that of a status.
func Usage(u review.Usage) v1alpha1.Usage {
	return v1alpha1.Usage{Calls: u.Calls, InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CachedInputTokens: u.CachedInputTokens, CacheHits: u.CacheHits}
}
