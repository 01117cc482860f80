package review

// State is all that is known of a run. Every decision derives from it.
type State struct {
	Settings Settings
	// Records holds each finished task, by name.
	Records map[string]Record
	// Running holds the tasks that were started. One that has a record is over.
	Running map[string]bool
	// Triage holds, by ID, the findings that a person resolved or dismissed.
	Triage    map[string]FindingState
	Decisions map[Gate]Decision
	// Untrusted is true if the author cannot write to the repository.
	Untrusted bool
}

// Plan returns the recorded plan, or nil.
func (s *State) Plan() *Plan { return s.Records[string(KindPrepare)].Plan }

// Slices returns the slices in force: a model's regrouping, or else the plan's.
func (s *State) Slices() []Slice {
	if regrouped := s.Records[string(KindGroup)].Slices; len(regrouped) > 0 {
		return regrouped
	}
	if plan := s.Plan(); plan != nil {
		return plan.Slices
	}
	return nil
}

// Tasks lists the run's tasks in order, finished or not, as far as they are known.
func (s *State) Tasks() []Task {
	tasks := []Task{{Name: string(KindPrepare), Kind: KindPrepare}}
	if s.Plan() == nil || s.unreviewed() != nil {
		return tasks
	}
	if s.Settings.RefineSlices && len(s.Plan().Slices) > 1 {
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
	var pending []Task
	for _, task := range s.Tasks() {
		if !s.recorded(task.Name) {
			pending = append(pending, task)
		}
	}
	return pending
}

// promptOverhead is about what a slice costs beyond its diff and context: the
// instructions, and a short answer.
const promptOverhead = 2500

// Estimate is about how many tokens it takes to review the slices.
func (s *State) Estimate() int64 {
	var total int64
	for _, slice := range s.Slices() {
		total += int64(slice.Tokens() + promptOverhead)
	}
	return total
}

// Usage sums what the recorded tasks cost.
func (s *State) Usage() Usage {
	var total Usage
	for _, record := range s.Records {
		total = total.Plus(record.Usage)
	}
	return total
}

func (s *State) recorded(task string) bool {
	_, ok := s.Records[task]
	return ok
}
