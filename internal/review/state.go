package review

import "slices"

// State is all that is known of a run. Every decision derives from it.
type State struct {
	Settings Settings
	// Records holds each finished task, by name.
	Records map[string]Record
	// Running holds the tasks that were started. One that has a record is over.
	Running map[string]bool
	// Triage holds people's judgements in this run, by the finding's ID.
	Triage    map[string]Triage
	Decisions map[Gate]Decision
	// Untrusted is true if the author cannot write to the repository.
	Untrusted bool
	// FailedBuilds are the required builds that had failed when the run began.
	FailedBuilds []Build
	// Memory is that of the run's series when it began, or nil. Only Accept reads it.
	Memory *Memory
	// Notes are the author's context from outside the plan, such as from comments.
	Notes []Note
}

// Plan returns the recorded plan, or nil.
func (s *State) Plan() *Plan { return s.Records[string(KindPrepare)].Plan }

// Slices returns the slices to review: a model's regrouping, or else those of
// the plan that the series has not seen.
func (s *State) Slices() []Slice {
	if regrouped := s.Records[string(KindGroup)].Slices; len(regrouped) > 0 {
		return regrouped
	}
	return s.ungrouped()
}

func (s *State) ungrouped() []Slice {
	switch prepared := s.Records[string(KindPrepare)]; {
	case prepared.Recall != nil:
		return prepared.Recall.Slices
	case prepared.Plan != nil:
		return prepared.Plan.Slices
	}
	return nil
}

func (s *State) reused() map[string]bool {
	paths := map[string]bool{}
	for _, path := range s.recall().Reused {
		paths[path] = true
	}
	return paths
}

// Summaries say what the change does: the follow-up's walkthrough, or else the
// words of each slice, riskiest first. Where most files were reused, the series' stand.
func (s *State) Summaries() []string {
	if earlier := s.recall().Summaries; len(earlier) > 0 {
		return earlier
	}
	if walkthrough := s.FollowUp().Walkthrough; walkthrough != "" {
		return []string{walkthrough}
	}
	var all []string
	for _, slice := range s.Slices() {
		if result := s.Records[slice.Name].Result; result != nil && result.Summary != "" && !slices.Contains(all, result.Summary) {
			all = append(all, result.Summary)
		}
	}
	return all
}

// promptOverhead is about what a slice costs beyond its diff and context: the
// instructions, and a short answer.
const promptOverhead = 2500

// Estimate is about how many tokens it takes to read the change.
func (s *State) Estimate() int64 {
	total := 0
	for _, slice := range s.Slices() {
		tokens := slice.Tokens() + promptOverhead
		if s.Settings.Deep && slice.Demanding() {
			tokens += slice.Tokens() + promptOverhead*len(slice.Paths())
		}
		total += tokens * max(len(s.Settings.Isolated), 1)
	}
	for _, task := range s.Tasks() {
		if task.Kind.lane() && task.Kind.AsksModel() {
			total += task.Slice.Tokens() + promptOverhead
		}
	}
	return int64(total)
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
