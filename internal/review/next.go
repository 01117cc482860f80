package review

import "fmt"

// Step is what a run does next. With an End it is over; with a Gate it waits
// for a person; otherwise it starts what is Due and waits for records.
type Step struct {
	Assessment
	Due  []Task
	Gate Gate
	// Why says what the person at the Gate is asked to judge.
	Why string
	End *End
	// Approval is an earlier run's, if the run ends on it.
	Approval *Approval
}

// End is how a run finished.
type End struct {
	Passed  bool
	Reason  Reason
	Message string
}

// Next decides a run's next step. Both drivers call it, and decide nothing themselves.
func Next(s *State) Step {
	step := Step{Assessment: Assess(s)}
	if step.End = s.refusal(); step.End != nil {
		return step
	}
	if pending := s.Pending(); len(pending) > 0 {
		if step.Why = s.spendConcern(); step.Why != "" {
			step.Gate = GateSpend
		} else {
			step.Due = s.due(pending)
		}
		return step
	}
	if s.Settings.Gates.Publish && s.Plan() != nil && s.Decisions[GatePublish] != Approved {
		step.Gate, step.Why = GatePublish, "The profile wants a person to read the findings first"
		return step
	}
	if step.Approval = s.standingApproval(&step.Assessment); step.Approval != nil {
		step.End = &End{Passed: true, Reason: "Approved", Message: "Nothing that needs a person has changed since the approval by " + step.Approval.By}
	} else if step.End = s.conclusion(&step.Assessment); step.End == nil {
		step.Gate, step.Why = GateVerdict, step.headline()
	}
	return step
}

// refusal ends a run at a gate that was rejected or timed out.
func (s *State) refusal() *End {
	for _, gate := range []Gate{GateSpend, GatePublish, GateVerdict} {
		switch s.Decisions[gate] {
		case Rejected:
			return &End{Reason: "Rejected", Message: fmt.Sprintf("The %s gate was rejected", gate)}
		case TimedOut:
			return &End{Reason: "ApprovalTimedOut", Message: fmt.Sprintf("Nobody decided the %s gate in time", gate)}
		case Approved:
		}
	}
	return nil
}

// spendConcern says why a person must allow the spending, if one must.
func (s *State) spendConcern() string {
	gates := s.Settings.Gates
	switch {
	case s.Plan() == nil || s.Decisions[GateSpend] == Approved:
		return ""
	case gates.SpendUntrusted && s.Untrusted:
		return fmt.Sprintf("The author cannot write to the repository, and the review takes about %d tokens", s.Estimate())
	case gates.SpendAbove > 0 && s.Estimate() > gates.SpendAbove:
		return fmt.Sprintf("The review takes about %d tokens, above the profile's %d", s.Estimate(), gates.SpendAbove)
	}
	return ""
}

// due picks the pending tasks to start. Only slices count against the parallelism,
// so that they never wait for a lane.
func (s *State) due(pending []Task) []Task {
	free := s.Settings.Parallelism
	for i := range pending {
		if pending[i].Kind == KindReview && s.Running[pending[i].Name] {
			free--
		}
	}
	var due []Task
	for _, task := range pending {
		if s.Running[task.Name] {
			continue
		}
		if task.Kind == KindReview {
			if free--; free < 0 {
				continue
			}
		}
		due = append(due, task)
	}
	return due
}

// conclusion ends a run whose tasks are over, or is nil while it awaits a person.
func (s *State) conclusion(a *Assessment) *End {
	action := s.Settings.Gates.Verdict
	switch {
	case a.Failure != nil:
		return &End{Reason: a.Failure.Reason, Message: a.Failure.Message}
	case a.Verdict == MergeReady:
		return &End{Passed: true, Reason: Reason(MergeReady), Message: "Nothing needs a person's attention"}
	case a.Verdict == NeedsHuman && s.Decisions[GateVerdict] == Approved:
		return &End{Passed: true, Reason: "Approved", Message: "The verdict gate was approved"}
	case a.Verdict == NeedsHuman && action == ActionWait:
		return nil
	}
	return &End{Passed: a.Verdict == NeedsHuman && action == ActionPass, Reason: Reason(a.Verdict), Message: a.headline()}
}

func (a *Assessment) headline() string {
	if more := len(a.Attention) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more)", a.Attention[0], more)
	}
	return a.Attention[0].String()
}
