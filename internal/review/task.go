package review

import (
	"slices"
)

// TaskKind says what a task does.
type TaskKind string

// The kinds of task. A run has a review task for each slice, and a lint or agent
// task for each program. Of any other kind it has at most one, named after the kind.
const (
	KindPrepare   TaskKind = "prepare"
	KindGroup     TaskKind = "group"
	KindReview    TaskKind = "review"
	KindLint      TaskKind = "lint"
	KindAgent     TaskKind = "agent"
	KindConsumers TaskKind = "consumers"
	KindSpec      TaskKind = "spec"
	KindFollowUp  TaskKind = "follow-up"
)

// AsksModel reports whether such a task may call the gateway.
func (k TaskKind) AsksModel() bool { return k != KindPrepare && k != KindLint && k != KindConsumers }

// ReadsEvidence reports whether such a task is shown the code.
func (k TaskKind) ReadsEvidence() bool {
	return k != KindPrepare && k != KindGroup && k != KindConsumers
}

// lane reports whether such a task runs beside the slices, which do not wait for it.
func (k TaskKind) lane() bool {
	return k == KindLint || k == KindAgent || k == KindConsumers || k == KindSpec
}

// Task is one unit of work: a Job in a cluster, a goroutine on a laptop.
type Task struct {
	Name string   `json:"name"`
	Kind TaskKind `json:"kind"`
	// Slice is the part of the change that the task reads, and may have findings in.
	Slice Slice `json:"slice,omitzero"`
}

// Tasks lists the run's tasks in order, finished or not, as far as they are known.
func (s *State) Tasks() []Task {
	tasks := []Task{{Name: string(KindPrepare), Kind: KindPrepare}}
	if s.Plan() == nil || s.blocked() {
		return tasks
	}
	read := s.unreviewed() == nil
	if read {
		tasks = append(tasks, s.sliceTasks()...)
	}
	for _, lane := range Lanes(&s.Settings, s.Plan()) {
		if !slices.Contains(s.recall().Lanes, lane.Name) && (read || lane.Kind != KindSpec) {
			tasks = append(tasks, lane)
		}
	}
	if read {
		tasks = append(tasks, s.followUp(tasks)...)
	}
	return tasks
}

func (s *State) sliceTasks() []Task {
	var tasks []Task
	if s.Settings.RefineSlices && len(s.ungrouped()) > 1 {
		tasks = append(tasks, Task{Name: string(KindGroup), Kind: KindGroup})
		if !s.recorded(string(KindGroup)) {
			return tasks
		}
	}
	for _, slice := range s.Slices() {
		tasks = append(tasks, Task{Name: slice.Name, Kind: KindReview, Slice: slice})
	}
	return tasks
}

// Pending lists the tasks that have no record yet.
func (s *State) Pending() []Task {
	return slices.DeleteFunc(s.Tasks(), func(t Task) bool { return s.recorded(t.Name) })
}
