package review

import (
	"errors"
	"fmt"
	"slices"
)

// maxRemarks bounds each list of a result that is not its files or its findings.
const maxRemarks = 20

// Needs gives the part of the change whose documents Accept needs for that output.
func (s *State) Needs(task *Task, out *Output) Slice {
	switch {
	case out.Plan != nil:
		return s.Memory.concerns(out.Plan)
	case out.Result != nil && (len(out.Result.Findings) > 0 || out.Result.FollowUp != nil):
		return task.Slice
	}
	return Slice{}
}

// Accept checks a task's output before it is recorded, and returns the part
// that may be believed. documents are those of Needs.
func (s *State) Accept(task Task, out Output, documents []Document, read ReadHead) (Output, error) {
	switch {
	case out.Failure != nil:
		return Output{Failure: bounded(out.Failure)}, nil //nolint:nilerr // A task's failure is an output to record.
	case task.Kind == KindPrepare && out.Plan != nil:
		if err := ExactCover(out.Plan.Files, out.Plan.Slices); err != nil {
			return Output{}, err
		}
		return Output{Plan: out.Plan, Recall: s.Memory.recollect(&s.Settings, out.Plan, documents)}, nil
	case task.Kind == KindGroup && len(out.Slices) > 0:
		reused := s.reused()
		return Output{Slices: out.Slices}, ExactCover(slices.DeleteFunc(slices.Clone(s.Plan().Files), func(f File) bool { return reused[f.Path] }), out.Slices)
	case task.Kind != KindPrepare && task.Kind != KindGroup && out.Result != nil:
		result, err := s.acceptResult(&task, out.Result, documents, read)
		return Output{Result: result}, err
	}
	return Output{}, fmt.Errorf("the output is not that of a %s task", task.Kind)
}

func (s *State) acceptResult(task *Task, said *Result, documents []Document, read ReadHead) (*Result, error) {
	if d := said.Dropped; d.Serious < 0 || d.Total < d.Serious || said.Withheld < 0 {
		return nil, errors.New("the counts of dropped and withheld claims are impossible")
	}
	result := &Result{Summary: Clip(said.Summary, MaxMessage), Dropped: said.Dropped, Withheld: said.Withheld}
	for _, source := range said.Sources {
		if !slices.Contains([]Availability{Available, Partial, Missing}, source.State) || len(said.Sources) > maxRemarks {
			return nil, fmt.Errorf("a result may disclose %d sources, each Available, Partial or Missing", maxRemarks)
		}
		result.Sources = append(result.Sources, Source{
			Name: Clip(source.Name, MaxTitle), State: source.State, Reason: Clip(source.Reason, MaxMessage), Fault: source.Fault,
		})
	}
	for i, f := range said.Findings {
		if err := s.checkFinding(task, &f, documents, read); err != nil {
			return nil, fmt.Errorf("finding %d: %w", i+1, err)
		}
		result.Findings = append(result.Findings, Identify(f))
	}
	if task.Kind == KindFollowUp {
		agenda := s.Agenda()
		result.FollowUp = agenda.accept(said.FollowUp, read)
	}
	if task.Kind != KindReview {
		return result, nil
	}
	return result, s.acceptReadings(result, said, task.Slice)
}

func (s *State) acceptReadings(result, said *Result, slice Slice) error {
	var paths []string
	for _, reading := range said.Files {
		paths, result.Files = append(paths, reading.Path), append(result.Files, Reading{reading.Path, bounded(reading.Failure)})
	}
	slices.Sort(paths)
	if !slices.Equal(paths, slices.Sorted(slices.Values(slice.Paths()))) {
		return errors.New("the result must list each file of the slice once")
	}
	for _, alert := range said.Alerts {
		target := slices.IndexFunc(s.Plan().Files, func(f File) bool { return f.Path == alert.To && f.Readable() })
		if target < 0 || !slices.Contains(paths, alert.From) || len(said.Alerts) > maxRemarks {
			return fmt.Errorf("a slice may send %d alerts, each from a file of its own to a file of the change", maxRemarks)
		}
		result.Alerts = append(result.Alerts, Alert{alert.From, alert.To, Clip(alert.Text, MaxMessage)})
	}
	return nil
}

// checkFinding holds a finding from a task to what Admit would have made of it.
func (s *State) checkFinding(task *Task, f *Finding, documents []Document, read ReadHead) (err error) {
	if err := s.checkStanding(task, f); err != nil {
		return err
	}
	if err := s.checkAnchor(task, f, documents); err != nil {
		return err
	}
	if !slices.Contains(Categories, f.Category) || f.Trigger != "" && !slices.Contains(ModelTriggers, f.Trigger) {
		return errors.New("its category or trigger is unknown")
	}
	f.Cite(f.Basis)
	f.Scale, f.Stale = Clip(f.Scale, MaxTitle), false
	if task.Kind != KindSpec {
		f.Spec = SpecQuote{}
	} else if f.Spec, err = f.Spec.Confirm(read); err != nil {
		return err
	}
	// An agent's word on its own finding counts for nothing: the follow-up verifies it.
	if !f.NeedsVerification() || task.Kind == KindAgent {
		f.Verification = nil
	} else if f.Verification != nil {
		f.Verification = Settle(*f.Verification, read)
	}
	return checkWording(f)
}

// checkStanding refuses a finding that claims a name or a power that its task lacks.
func (s *State) checkStanding(task *Task, f *Finding) error {
	sources, origin, tier, mayBlock := []string{s.Settings.Source(task)}, Origin(""), Tier(0), false
	switch task.Kind {
	case KindLint:
		origin, tier, mayBlock = External, Heuristic, s.Settings.Program(task).Blocking
	case KindAgent:
		origin = External
	case KindConsumers:
		tier = Heuristic
	case KindReview:
		sources = []string{SourceReviewer}
		for _, reviewer := range s.Settings.Isolated {
			sources = append(sources, reviewer.Name)
		}
	}
	if !slices.Contains(sources, f.Source) || f.Origin != origin || f.Tier != tier || f.Blocking && !mayBlock || f.Rule != "" && tier == 0 {
		return errors.New("it poses as a check's finding, or as another task's")
	}
	return nil
}

func (s *State) checkAnchor(task *Task, f *Finding, documents []Document) error {
	if task.Kind == KindConsumers {
		f.Replacement = nil
		if !slices.ContainsFunc(s.Plan().Surfaces, func(surface Surface) bool { return surface.Anchor == f.Anchor }) {
			return errors.New("it is not about a surface of the change")
		}
		return nil
	}
	document := FindDocument(documents, f.Path)
	switch {
	case document == nil:
		return errors.New("its file is not in the slice")
	case f.Side != Head && f.Side != Base, f.StartLine == 0 && f.Tier == 0, f.Anchor != document.At(f.Side, f.StartLine, f.EndLine):
		return errors.New("its quote is not at its lines")
	}
	f.Replacement = replacement(f.Replacement, f.Anchor, document.CRLF)
	return nil
}

func bounded(f *Failure) *Failure {
	if f == nil {
		return nil
	}
	return Fail(Reason(Clip(string(f.Reason), MaxTitle)), "%s", f.Message)
}
