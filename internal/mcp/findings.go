package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/review"
)

// pageSize keeps an answer within an agent's context.
const pageSize = 50

type findingsInput struct {
	named
	Closed bool `json:"closed,omitempty" jsonschema:"list the fixed, resolved and dismissed ones too"`
	Offset uint `json:"offset,omitempty" jsonschema:"how many to skip; an answer holds 50"`
}

type finding struct {
	*review.Judged
	// Decisive findings bear on the verdict.
	Decisive bool `json:"decisive"`
}

type findingsOutput struct {
	// Verdict is empty while the review is under way, and then there may be more findings to come.
	Verdict  review.Verdict `json:"verdict"`
	Total    int            `json:"total"`
	Findings []finding      `json:"findings"`
}

func (s *server) findings(ctx context.Context, in findingsInput) (*findingsOutput, error) {
	r, err := s.Desk.Get(ctx, in.Review, false)
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(r.Report.All(), func(f *review.Judged) bool { return !in.Closed && f.State != review.StateOpen })
	out, rest := &findingsOutput{Verdict: r.Verdict, Total: len(all), Findings: []finding{}}, all[min(in.Offset, uint(len(all))):]
	for _, f := range rest[:min(len(rest), pageSize)] {
		out.Findings = append(out.Findings, finding{f, f.Decisive()})
	}
	return out, nil
}

type publishInput struct {
	named
	Findings []v1alpha1.AuthorFinding `json:"findings" jsonschema:"each with the code quoted exactly, and a severity of Critical, Warning, Suggestion or Nitpick"`
}

func (s *server) publish(ctx context.Context, in publishInput) (*status, error) {
	if len(in.Findings) == 0 {
		return nil, errors.New("give at least one finding")
	}
	name, err := desk.Rerun(ctx, s.Desk, in.Review, in.Findings...)
	if err != nil {
		return nil, err
	}
	out, err := s.get(ctx, getInput{named: named{name}})
	if err == nil && out.Reason == string(review.InvalidAuthorFinding) {
		return nil, fmt.Errorf("none was added: %s", out.Message)
	}
	return out, err
}

type resolveInput struct {
	named
	ID      string `json:"id" jsonschema:"the finding's id"`
	Reason  string `json:"reason" jsonschema:"why"`
	Dismiss bool   `json:"dismiss,omitempty" jsonschema:"true if the finding is wrong or accepted, and not dealt with"`
}

func (s *server) resolve(ctx context.Context, in resolveInput) (*status, error) {
	r, err := s.Desk.Get(ctx, in.Review, false)
	if err != nil {
		return nil, err
	}
	f, err := r.Report.Find(in.ID)
	if err != nil {
		return nil, err
	}
	if f.Decisive() && !s.MayDecide {
		return nil, errors.New("this finding bears on the verdict, so only a person may close it; fix its code and review again, or ask them")
	}
	state := map[bool]review.FindingState{false: review.StateResolved, true: review.StateDismissed}[in.Dismiss]
	return s.steer(func(ctx context.Context, name string) error {
		return desk.Judge(ctx, s.Desk, name, f, state, in.Reason)
	})(ctx, in.named)
}
