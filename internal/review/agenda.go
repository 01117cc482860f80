package review

import "slices"

// Alert is one slice's word to another: something to check in a file that it could not see.
type Alert struct {
	// From is a file of the slice that sends it, and To a file of another.
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// Agenda is the work of the follow-up task.
type Agenda struct {
	Alerts []Alert `json:"alerts,omitempty"`
	// Unverified are the serious findings of agents and of the author.
	Unverified []Finding `json:"unverified,omitempty"`
	// Findings, set if several slices have some, may hold duplicates.
	Findings []Finding `json:"findings,omitempty"`
	// Summaries are the slices', from which to write the walkthrough.
	Summaries []string `json:"summaries,omitempty"`
}

// FollowUp is what only the follow-up task returns. It can neither lower a
// severity nor drop a finding.
type FollowUp struct {
	// Verifications answer the agenda's Unverified, by ID.
	Verifications map[string]Verification `json:"verifications,omitempty"`
	// Duplicates are groups of IDs of the agenda's Findings that say the same.
	Duplicates  [][]string `json:"duplicates,omitempty"`
	Walkthrough string     `json:"walkthrough,omitempty"`
	// Concerns are remarks on how the files fit together. They do not bear on the verdict.
	Concerns []string `json:"concerns,omitempty"`
}

// Agenda derives the follow-up's work from the other tasks' records.
func (s *State) Agenda() Agenda {
	var a Agenda
	slicesWithFindings := 0
	for _, slice := range s.Slices() {
		result := s.Records[slice.Name].Result
		if result == nil {
			continue
		}
		a.Alerts, a.Summaries = append(a.Alerts, result.Alerts...), append(a.Summaries, result.Summary)
		before := len(a.Findings)
		a.Findings = appendIf(a.Findings, result.Findings, func(f *Finding) bool { return !f.Refuted() })
		slicesWithFindings += min(len(a.Findings)-before, 1)
	}
	if slicesWithFindings < 2 {
		a.Findings, a.Summaries = nil, nil
	}
	a.Unverified = appendIf(nil, s.Plan().Findings, (*Finding).NeedsVerification)
	for i := range s.Settings.Programs {
		if result := s.Records[s.Settings.Programs[i].taskName()].Result; result != nil {
			a.Unverified = appendIf(a.Unverified, result.Findings, (*Finding).NeedsVerification)
		}
	}
	return a
}

// followUp returns that task, once all that feeds it is over and if it has work.
func (s *State) followUp(before []Task) []Task {
	if slices.ContainsFunc(before, func(t Task) bool { return t.Kind.AsksModel() && !s.recorded(t.Name) }) {
		return nil
	}
	agenda, paths := s.Agenda(), map[string]bool{}
	for _, alert := range agenda.Alerts {
		paths[alert.From], paths[alert.To] = true, true
	}
	for i := range agenda.Unverified {
		paths[agenda.Unverified[i].Path] = true
	}
	if len(paths)+len(agenda.Findings) == 0 {
		return nil
	}
	return []Task{{Name: string(KindFollowUp), Kind: KindFollowUp, Slice: s.Plan().narrowed(func(path string) bool { return paths[path] })}}
}

// accept keeps what answers the agenda, and no more.
func (a *Agenda) accept(said *FollowUp, read ReadHead) *FollowUp {
	if said == nil {
		return nil
	}
	kept := &FollowUp{Verifications: map[string]Verification{}, Walkthrough: Clip(said.Walkthrough, MaxBody)}
	for i := range a.Unverified {
		if v, given := said.Verifications[a.Unverified[i].ID]; given {
			kept.Verifications[a.Unverified[i].ID] = *Settle(v, read)
		}
	}
	free := map[string]bool{}
	for i := range a.Findings {
		free[a.Findings[i].ID] = true
	}
	for _, group := range said.Duplicates {
		group = slices.DeleteFunc(slices.Clone(group), func(id string) bool {
			defer delete(free, id)
			return !free[id]
		})
		if len(group) > 1 {
			kept.Duplicates = append(kept.Duplicates, group)
		}
	}
	for _, concern := range said.Concerns[:min(len(said.Concerns), maxRemarks)] {
		kept.Concerns = append(kept.Concerns, Clip(concern, MaxMessage))
	}
	return kept
}

// FollowUp returns what that task said, or the zero value.
func (s *State) FollowUp() FollowUp {
	if result := s.Records[string(KindFollowUp)].Result; result != nil && result.FollowUp != nil {
		return *result.FollowUp
	}
	return FollowUp{}
}

func appendIf(to, from []Finding, keep func(*Finding) bool) []Finding {
	for i := range from {
		if keep(&from[i]) {
			to = append(to, from[i])
		}
	}
	return to
}
