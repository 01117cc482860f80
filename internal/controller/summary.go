package controller

import (
	"cmp"
	"math"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
)

// The states of a task that has no record.
const (
	taskPending = "Pending"
	taskRunning = "Running"

	taskCancelled = "Cancelled"
)

// summarize copies into the status, within its bounds, what the records amount to.
func (p *pass) summarize(step *review.Step) {
	status := &p.run.Status
	status.Profile, status.Verdict = p.book.Admission().ProfileName, string(step.Verdict)
	if status.StartTime == nil {
		status.StartTime = &metav1.Time{Time: p.now}
	}
	if status.Publication == nil && p.series != nil {
		status.Publication = &v1alpha1.Publication{Head: p.book.Admission().Change.Head}
	}
	status.Budget = cmp.Or(status.Budget, &v1alpha1.BudgetStatus{})
	status.Budget.Limit = p.state.Settings.Budget
	status.Tasks = p.taskStatuses(step.End != nil)
	setUsage(status, p.book.Spent())

	plan := p.state.Plan()
	if plan == nil {
		return
	}
	status.Budget.Estimate = p.state.Estimate()
	status.Change = &v1alpha1.PinnedChange{
		Base: plan.Commits.Base, Head: plan.Commits.Head, MergeBase: plan.Commits.MergeBase,
		Slices: count(len(p.state.Slices())), Rigor: string(plan.Rigor), RigorFrom: string(plan.RigorFrom),
	}
	status.Evidence, status.Attention = nil, nil
	for _, source := range step.Sources[:min(len(step.Sources), v1alpha1.MaxSources)] {
		status.Evidence = append(status.Evidence, v1alpha1.EvidenceSource{
			Name: source.Name, State: string(source.State), Reason: clip(source.Reason), Required: source.Required,
		})
	}
	for _, item := range step.Attention[:min(len(step.Attention), v1alpha1.MaxAttention)] {
		status.Attention = append(status.Attention, clip(item.String()))
	}
	status.Coverage, status.Findings = coverageOf(step.Files), countsOf(&step.Assessment)
}

func (p *pass) taskStatuses(ended bool) []v1alpha1.TaskStatus {
	tasks := p.state.Tasks()
	statuses := make([]v1alpha1.TaskStatus, min(len(tasks), v1alpha1.MaxListedTasks))
	for i := range statuses {
		name := tasks[i].Name
		status := v1alpha1.TaskStatus{Name: name, State: taskPending, Files: count(len(tasks[i].Slice.Paths()))}
		record, recorded := p.state.Records[name]
		switch {
		case recorded:
			status = ledger.TaskStatus(&tasks[i], &record)
		case ended:
			status.State = taskCancelled
		case p.obstacles[name] != nil:
			status.Message = p.obstacles[name].Message
		case p.jobs[name] != nil:
			status.State = taskRunning
		}
		statuses[i] = status
	}
	return statuses
}

func setUsage(status *v1alpha1.ReviewRunStatus, spent map[string]review.Usage) {
	var total review.Usage
	for _, usage := range spent {
		total = total.Plus(usage)
	}
	status.Usage, status.Budget.Spent = ledger.Usage(total), total.Tokens()
	if total.Cost > 0 {
		status.Cost = strconv.FormatFloat(total.Cost, 'f', 4, 64)
	}
	for i := range status.Tasks {
		status.Tasks[i].Usage = ledger.Usage(spent[status.Tasks[i].Name])
	}
}

func coverageOf(files []review.Coverage) *v1alpha1.Coverage {
	byState := map[review.FileState][]review.Coverage{}
	for _, file := range files {
		byState[file.State] = append(byState[file.State], file)
	}
	failed, skipped := byState[review.FileFailed], byState[review.FileSkipped]
	coverage := &v1alpha1.Coverage{
		Files: count(len(files)), Reviewed: count(len(byState[review.FileReviewed])), Skipped: count(len(skipped)), Failed: count(len(failed)),
	}
	for _, file := range files {
		if file.Reused {
			coverage.Reused++
		}
	}
	for _, file := range append(failed, skipped...)[:min(len(failed)+len(skipped), v1alpha1.MaxListedFiles)] {
		coverage.NotReviewed = append(coverage.NotReviewed, v1alpha1.FileStatus{Path: clip(file.Path), State: string(file.State), Reason: clip(file.Reason)})
	}
	return coverage
}

func countsOf(a *review.Assessment) *v1alpha1.FindingCounts {
	states, open := map[review.FindingState]int32{}, map[review.Severity]int32{}
	for i := range a.Findings {
		f := &a.Findings[i]
		states[f.State]++
		if f.State == review.StateOpen {
			open[f.Severity]++
		}
	}
	return &v1alpha1.FindingCounts{
		Total: count(len(a.Findings)), Open: states[review.StateOpen],
		Critical: open[review.Critical], Warning: open[review.Warning], Suggestion: open[review.Suggestion], Nitpick: open[review.Nitpick],
		Resolved: states[review.StateResolved], Dismissed: states[review.StateDismissed], Refuted: states[review.StateRefuted],
		Fixed: states[review.StateFixed], Withheld: count(a.Withheld),
		Omitted: count(len(a.Findings) - v1alpha1.MaxFindingObjects), Dropped: count(a.Dropped.Total),
	}
}

func clip(text string) string { return review.Clip(text, review.MaxMessage) }

// count clamps a number to the range of the API's counters.
func count(n int) int32 { return int32(min(max(n, 0), math.MaxInt32)) }
