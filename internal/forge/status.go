package forge

import "slices"

// State is how a build or a review stands.
type State string

// The states.
const (
	Pending State = "pending"
	Success State = "success"
	Failure State = "failure"
	// Error is an end without a result, such as being cancelled.
	Error State = "error"
)

// MaxDescription is the most characters of a description that every forge takes.
const MaxDescription = 140

// Status is a commit status or a check run.
type Status struct {
	Name        string
	State       State
	Description string
	// URL leads to the details. It may be empty.
	URL string
	// Ref holds the commit if no branch does, as for a fork. It is only written.
	Ref string
}

// stateOf reads any forge's word for a state. One that is unknown has not passed.
func stateOf(word string) State {
	switch word {
	case "success", "neutral", "skipped":
		return Success
	case "failure", "failed", "warning", "timed_out", "action_required", "startup_failure":
		return Failure
	case "error", "canceled", "cancelled", "stale":
		return Error
	}
	return Pending
}

func firstOfEachName(statuses []Status) []Status {
	seen := map[string]bool{}
	return slices.DeleteFunc(statuses, func(s Status) bool {
		again := seen[s.Name]
		seen[s.Name] = true
		return again
	})
}
