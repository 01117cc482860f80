package review

import (
	"errors"
	"fmt"
	"slices"
)

// Accept checks a task's output before it is recorded, and returns the part
// that may be believed. For a review task, documents are those of its slice.
func (s *State) Accept(task Task, out Output, documents []Document, read ReadHead) (Output, error) {
	switch {
	case out.Failure != nil:
		return Output{Failure: bounded(out.Failure)}, nil
	case task.Kind == KindPrepare && out.Plan != nil:
		return Output{Plan: out.Plan}, ExactCover(out.Plan.Files, out.Plan.Slices)
	case task.Kind == KindGroup && len(out.Slices) > 0:
		return Output{Slices: out.Slices}, ExactCover(s.Plan().Files, out.Slices)
	case task.Kind == KindReview && out.Result != nil:
		result, err := acceptResult(*out.Result, task.Slice, documents, read)
		return Output{Result: &result}, err
	}
	return Output{}, fmt.Errorf("the output is not that of a %s task", task.Kind)
}

func acceptResult(result Result, slice Slice, documents []Document, read ReadHead) (Result, error) {
	result.Files, result.Findings = slices.Clone(result.Files), slices.Clone(result.Findings)
	result.Summary = Clip(result.Summary, MaxMessage)
	paths := make([]string, len(result.Files))
	for i, reading := range result.Files {
		paths[i], result.Files[i].Failure = reading.Path, bounded(reading.Failure)
	}
	slices.Sort(paths)
	if !slices.Equal(paths, slices.Sorted(slices.Values(slice.Paths()))) {
		return Result{}, errors.New("the result must list each file of the slice once")
	}
	if d := result.Dropped; d.Serious < 0 || d.Total < d.Serious {
		return Result{}, errors.New("the counts of dropped claims are impossible")
	}
	for i := range result.Findings {
		f := &result.Findings[i]
		if err := checkFinding(f, documents); err != nil {
			return Result{}, fmt.Errorf("finding %d: %w", i+1, err)
		}
		if !f.NeedsVerification() {
			f.Verification = nil
		} else if f.Verification != nil {
			f.Verification = Settle(*f.Verification, read)
		}
		*f = Identify(*f)
	}
	return result, nil
}

// checkFinding holds a finding from a task to what Admit would have made of it.
func checkFinding(f *Finding, documents []Document) error {
	document := FindDocument(documents, f.Path)
	switch {
	case document == nil:
		return errors.New("its file is not in the slice")
	case f.Side != Head && f.Side != Base, f.StartLine == 0, f.Anchor != document.At(f.Side, f.StartLine, f.EndLine):
		return errors.New("its quote is not at its lines")
	case f.Source != SourceReviewer || f.Tier != 0 || f.Blocking || f.Rule != "":
		return errors.New("it poses as a check's finding")
	case !slices.Contains(Categories, f.Category), f.Trigger != "" && !slices.Contains(ModelTriggers, f.Trigger):
		return errors.New("its category or trigger is unknown")
	}
	f.Replacement = replacement(f.Replacement, f.Anchor, document.CRLF)
	return checkWording(f)
}

func bounded(f *Failure) *Failure {
	if f == nil {
		return nil
	}
	return Fail(Reason(Clip(string(f.Reason), MaxTitle)), "%s", f.Message)
}
