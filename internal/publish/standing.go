package publish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Stage is how far a run has come.
type Stage string

// The stages.
const (
	Reviewing Stage = "Reviewing"
	Waiting   Stage = "Waiting"
	Passed    Stage = "Passed"
	Failed    Stage = "Failed"
	Cancelled Stage = "Cancelled"
)

// Standing is how a run stands, apart from what it found.
type Standing struct {
	Stage Stage `json:"stage"`
	// Gate is the one that the run is Waiting at, or whose Decision ended it.
	Gate     review.Gate     `json:"gate,omitempty"`
	Decision review.Decision `json:"decision,omitempty"`
	// By names who decided.
	By string `json:"by,omitempty"`
	// Message says why a run that has no report failed. Anyone who can see the
	// pull request reads it.
	Message string `json:"message,omitempty"`
}

// The names of the statuses. A watched branch has its own, because its head may also
// be a pull request's, where it stands for other changes.
const (
	PullRequestStatus = "assay"
	BranchStatus      = "assay/branch"
)

// IsOwnStatus says whether a status of that name is a review's, which no run may wait for.
func IsOwnStatus(name string) bool { return name == PullRequestStatus || name == BranchStatus }

// maxName is how much of a decider's name is shown, in characters.
const maxName = 80

// decided words a decision, or is empty if there is none. write renders the name.
func (s Standing) decided(write func(string) string) string {
	switch {
	case s.Decision == "" || s.Stage != Passed && s.Stage != Failed:
		return ""
	case s.Decision == review.TimedOut:
		return "Nobody decided in time"
	case s.Decision == review.Approved && (s.Gate != review.GateVerdict || s.Stage == Failed):
		return "" // letting a review run is no approval of the change
	case s.By == "":
		return string(s.Decision)
	}
	return string(s.Decision) + " by " + write(review.Clip(s.By, maxName))
}

// notice words a run that shows no report, in Markdown.
func (s Standing) notice() (headline, advice string) {
	if decided := s.decided(report.InertLine); decided != "" {
		return decided, "No findings are published."
	}
	switch {
	case s.Stage == Waiting && s.Gate == review.GateSpend:
		advice = "A maintainer starts it with `/assay approve`, or declines with `/assay reject`."
	case s.Stage == Waiting:
		advice = "They appear here once a maintainer comments `/assay approve`."
	case s.Stage == Failed || s.Stage == Cancelled:
		advice = "Comment `/assay review` to try again."
		if s.Message != "" {
			advice = "The cause: " + report.InertLine(review.Clip(strings.TrimRight(s.Message, "."), review.MaxMessage)) + ". " + advice
		}
	}
	return s.inBrief(), advice
}

func (s Standing) inBrief() string {
	switch {
	case s.Stage == Waiting && s.Gate == review.GateSpend:
		return "Waiting for approval to review"
	case s.Stage == Waiting:
		return "Findings are waiting for approval"
	}
	return map[Stage]string{Reviewing: "Reviewing", Passed: "Passed", Failed: "Did not pass", Cancelled: "Review cancelled"}[s.Stage]
}

// remark words the standing beside a report, in Markdown.
func (s Standing) remark(verdict review.Verdict) (headline, remark string) {
	switch headline = s.decided(report.InertLine); {
	case headline != "" && verdict == review.NeedsHuman && s.Decision == review.Approved:
		return headline, "The approval covers:"
	case s.Stage == Waiting && s.Gate == review.GateVerdict:
		return "", "A maintainer decides with `/assay approve` or `/assay reject`."
	}
	return headline, ""
}

// describe words the run in one plain line, which holds no word of a model's.
func (in *Input) describe() string {
	decided, r := in.Standing.decided(func(name string) string { return strings.Join(strings.Fields(report.Printable(name)), " ") }), in.shown()
	switch {
	case decided != "" || r == nil:
		return cmp.Or(decided, in.Standing.inBrief())
	case r.Verdict == review.Blocked:
		return "Blocked by a check"
	case r.Verdict == review.NeedsHuman:
		return "Needs a human: " + review.Count(len(r.Attention), "thing") + " to judge"
	case r.Verdict == review.MergeReady:
		return "Merge ready"
	}
	return "Could not review"
}

var states = map[Stage]forge.State{Passed: forge.Success, Failed: forge.Failure, Cancelled: forge.Error}

func (in *Input) status() forge.Status {
	status := forge.Status{
		Name: PullRequestStatus, State: cmp.Or(states[in.Standing.Stage], forge.Pending),
		Description: review.Clip(in.describe(), forge.MaxDescription),
	}
	if in.Number == 0 {
		status.Name = BranchStatus
	}
	return status
}

// setStatus writes only a change: GitHub caps a commit's statuses, and GitLab refuses a repeat.
func setStatus(ctx context.Context, board forge.StatusBoard, commit string, status forge.Status) error {
	present, err := board.Statuses(ctx, commit)
	if err != nil || slices.ContainsFunc(present, func(s forge.Status) bool {
		return s.Name == status.Name && s.State == status.State && s.Description == status.Description
	}) {
		return err
	}
	return board.SetStatus(ctx, commit, status)
}
