package review

import "slices"

// FindingState says whether a finding still stands.
type FindingState string

// The states of a finding.
const (
	StateOpen      FindingState = "Open"
	StateResolved  FindingState = "Resolved"
	StateDismissed FindingState = "Dismissed"
	StateRefuted   FindingState = "Refuted"
	// StateFixed is a finding of an earlier run whose code changed and was reviewed again.
	StateFixed FindingState = "Fixed"
)

// Judged is a finding with its present state.
type Judged struct {
	Finding
	State FindingState `json:"state"`
}

// Assessment is what a run's records and triage amount to.
type Assessment struct {
	// Verdict is empty while tasks are pending, and when there is a Failure.
	Verdict Verdict
	// Failure says why the change could not be reviewed.
	Failure *Failure
	// Attention lists all that keeps the change from MergeReady, gravest first.
	Attention []Attention
	Files     []Coverage
	// Findings are in reading order: the decisive ones first, the refuted last.
	Findings []Judged
	Dropped  Dropped
}

// Assess derives the coverage, the findings and the verdict from a state.
func Assess(s *State) Assessment {
	if s.Plan() == nil {
		return Assessment{Failure: s.Records[string(KindPrepare)].Failure}
	}
	a := Assessment{Files: s.coverage()}
	findings := slices.Clone(s.Plan().Findings)
	for _, slice := range s.Slices() {
		if result := s.Records[slice.Name].Result; result != nil {
			findings = append(findings, result.Findings...)
			a.Dropped.Total += result.Dropped.Total
			a.Dropped.Serious += result.Dropped.Serious
		}
	}
	a.Findings = s.judge(findings)
	a.Attention = attention(&a, s.Plan().Manifest)
	if len(s.Pending()) == 0 {
		a.Verdict, a.Failure = decide(&a, s.unanswered())
	}
	return a
}

// judge sorts findings and gives each its state. Of two with one ID, the graver stays.
func (s *State) judge(findings []Finding) []Judged {
	slices.SortFunc(findings, func(a, b Finding) int { return compareFindings(&a, &b) })
	judged := make([]Judged, 0, len(findings))
	seen := make(map[string]bool, len(findings))
	for i := range findings {
		if f := &findings[i]; !seen[f.ID] {
			seen[f.ID] = true
			judged = append(judged, Judged{*f, s.stateOf(f)})
		}
	}
	return judged
}

func (s *State) stateOf(f *Finding) FindingState {
	if f.Refuted() {
		return StateRefuted
	}
	if state, triaged := s.Triage[f.ID]; triaged {
		return state
	}
	return StateOpen
}
