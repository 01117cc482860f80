package review

import (
	"cmp"
	"slices"
)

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

// Triage is a person's judgement of a finding: Open, Resolved or Dismissed.
type Triage struct {
	State  FindingState `json:"state"`
	By     string       `json:"by"`
	Reason string       `json:"reason,omitempty"`
}

// Judged is a finding with its present state, and all that others said of it.
type Judged struct {
	Finding
	State    FindingState `json:"state"`
	Triage   Triage       `json:"triage,omitzero"`
	Opinions []Opinion    `json:"opinions,omitempty"`
	Notes    []Note       `json:"notes,omitempty"`
	// Carried is true if an earlier run of the series found it.
	Carried bool `json:"carried,omitempty"`
}

// Judge gives the finding the state that follows from a triage, which may be none.
func (j *Judged) Judge(t Triage) {
	switch {
	case j.State == StateFixed:
	case j.Refuted():
		j.State = StateRefuted
	default:
		j.Triage, j.State = t, cmp.Or(t.State, StateOpen)
	}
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
	// Findings are in reading order: the decisive ones first, the refuted and the fixed last.
	Findings []Judged
	// Notes are the author's context that is about no one finding.
	Notes []Note
	// Sources is the evidence manifest, and then what each later task discloses.
	Sources []Source
	Dropped Dropped
	// Withheld counts remarks that a reviewer held to be true, but of no help.
	Withheld int
}

// Assess derives the coverage, the findings and the verdict from a state.
func Assess(s *State) Assessment {
	if s.Plan() == nil {
		return Assessment{Failure: s.Records[string(KindPrepare)].Failure}
	}
	tasks := s.Tasks()
	a := Assessment{Files: s.coverage(), Sources: s.sources(tasks)}
	findings, pending := s.upFront(), false
	for i := range tasks {
		record, recorded := s.Records[tasks[i].Name]
		pending = pending || !recorded
		if result := record.Result; result != nil {
			findings = append(findings, result.Findings...)
			a.Dropped.Total += result.Dropped.Total
			a.Dropped.Serious += result.Dropped.Serious
			a.Withheld += result.Withheld
		}
	}
	a.Findings = s.judge(findings, a.Files)
	a.Notes = annotate(a.Findings, slices.Concat(s.Plan().Notes, s.Notes))
	a.Attention = attention(&a)
	if !pending {
		a.Verdict, a.Failure = decide(&a, s.unanswered())
	}
	return a
}

// upFront gives the findings that are known before any model is called.
func (s *State) upFront() []Finding {
	findings := slices.Clone(s.Plan().Findings)
	for _, build := range s.FailedBuilds {
		findings = append(findings, build.finding())
	}
	return findings
}

// judge merges findings, joins them with the series', and gives each its state.
func (s *State) judge(findings []Finding, files []Coverage) []Judged {
	followUp := s.FollowUp()
	for i := range findings {
		if v, given := followUp.Verifications[findings[i].ID]; given {
			findings[i].Verification = &v
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int { return compareFindings(&a, &b) })
	judged := s.withCarried(merge(findings, followUp.Duplicates), files)
	for i := range judged {
		judged[i].Judge(cmp.Or(s.Triage[judged[i].ID], judged[i].Triage))
	}
	slices.SortFunc(judged, func(a, b Judged) int {
		return cmp.Or(trueFirst(a.State != StateFixed, b.State != StateFixed), compareFindings(&a.Finding, &b.Finding))
	})
	return judged
}
