package review

// Verdict is the answer of a review. It routes; merging stays a human act.
type Verdict string

// The verdicts, best first.
const (
	MergeReady Verdict = "MergeReady"
	NeedsHuman Verdict = "NeedsHuman"
	Blocked    Verdict = "Blocked"
)

func decide(a *Assessment, unanswered *Failure) (Verdict, *Failure) {
	switch {
	case len(a.Attention) > 0 && a.Attention[0].Kind == AttentionBlocked:
		return Blocked, nil
	case unanswered != nil:
		return "", unanswered
	case len(a.Attention) > 0:
		return NeedsHuman, nil
	}
	return MergeReady, nil
}

// unanswered returns the first cause if the model was asked and answered for no
// slice. A slice that the budget kept from the model is merely unread.
func (s *State) unanswered() *Failure {
	var first *Failure
	for _, slice := range s.Slices() {
		record := s.Records[slice.Name]
		failures := []*Failure{record.Failure}
		if result := record.Result; result != nil {
			if len(result.Findings) > 0 {
				return nil
			}
			for _, reading := range result.Files {
				if reading.Failure == nil {
					return nil
				}
				failures = append(failures, reading.Failure)
			}
		}
		for _, failure := range failures {
			if first == nil && failure != nil && failure.Reason != BudgetExhausted {
				first = failure
			}
		}
	}
	return first
}
