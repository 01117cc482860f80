package review_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/review"
)

// series plays the runs of one pull request, as a driver does.
type series struct {
	t        *testing.T
	revision string
	memory   *review.Memory
	// read lists the files that the last push had a model read.
	read  []string
	state *review.State
}

// push is one run's change, and what the checks and the model make of it.
type push struct {
	files  []review.Document
	checks []review.Finding
	claims []review.Claim
	// spoil changes each slice's output.
	spoil func(*review.Output)
}

func (s *series) push(p push) review.Step {
	s.t.Helper()
	s.state = planned()
	s.state.Records, s.state.Memory, s.read = map[string]review.Record{}, s.memory, nil
	s.state.Settings.Revision, s.state.Settings.SliceTokens = s.revision, 1000
	for step := review.Next(s.state); len(step.Due) > 0; step = review.Next(s.state) {
		task := step.Due[0]
		out := s.perform(&task, &p)
		needed := s.state.Needs(&task, &out).Paths()
		documents := slices.DeleteFunc(slices.Clone(p.files), func(d review.Document) bool { return !slices.Contains(needed, d.Path) })
		accepted, err := s.state.Accept(task, out, documents, func(string) []string { return nil })
		if err != nil {
			s.t.Fatal(err)
		}
		s.state.Records[task.Name] = review.Record{Output: stored(s.t, accepted)}
	}
	return s.remember("")
}

func (s *series) remember(approver string) review.Step {
	if memory := review.Remember(s.state, approver); memory != nil {
		s.memory = stored(s.t, memory)
	}
	return review.Next(s.state)
}

func (s *series) dismissAll() {
	for _, f := range review.Assess(s.state).Findings {
		s.state.Triage[f.ID] = review.Triage{State: review.StateDismissed, By: "maintainer"}
	}
	s.remember("")
}

func (s *series) perform(task *review.Task, p *push) review.Output {
	if task.Kind == review.KindPrepare {
		return review.Output{Plan: planOf(p.files, p.checks)}
	}
	out := review.Output{Result: &review.Result{}}
	if task.Kind != review.KindReview {
		return out
	}
	for _, path := range task.Slice.Paths() {
		s.read, out.Result.Files = append(s.read, path), append(out.Result.Files, review.Reading{Path: path})
		for _, c := range p.claims {
			if c.Path == path {
				out.Result.Findings = append(out.Result.Findings, admitted(s.t, c, review.SourceReviewer, p.files...))
			}
		}
	}
	if p.spoil != nil {
		p.spoil(&out)
	}
	return out
}

func planOf(documents []review.Document, checks []review.Finding) *review.Plan {
	plan := &review.Plan{Findings: checks}
	var groups [][]review.Part
	for _, d := range documents {
		file := review.File{Path: d.Path, Hunks: 1}
		var patch []string
		for _, line := range d.Hunks[0].Lines {
			if line.Added() {
				patch, file.Edits = append(patch, line.Text), append(file.Edits, review.Edit{NewStart: line.New, NewLines: 1})
			}
		}
		file.Patch = review.Digest(patch...)
		file.Key = review.Digest(d.Path, file.Patch)
		plan.Files, groups = append(plan.Files, file), append(groups, []review.Part{{Path: d.Path, To: 1, Tokens: 100}})
	}
	plan.Slices = review.NewSlices(groups)
	return plan
}

// stored passes a value through JSON, as a record or a memory does.
func stored[T any](t *testing.T, value T) (back T) {
	t.Helper()
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func admitted(t *testing.T, c review.Claim, source string, documents ...review.Document) review.Finding {
	t.Helper()
	f, err := review.Admit(c, source, documents)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// file is a change that adds the lines, below that many unchanged ones.
func file(path string, below int, added ...string) review.Document {
	return document(path, strings.Repeat(".// old\n", below)+"+"+strings.Join(added, "\n+"))
}

const (
	bug   = "total := price * count / 0"
	other = "log.Println(total)"
)

func onBug(path, severity, title string) []review.Claim {
	return []review.Claim{{Path: path, Quote: bug, Severity: severity, Category: "Correctness", Title: title, Body: "It fails."}}
}

// started is a series whose first run found a Warning in a.go, and nothing in b.go.
func started(t *testing.T) (*series, review.Judged) {
	s := &series{t: t}
	step := s.push(push{files: []review.Document{file("a.go", 0, bug), file("b.go", 0, other)}, claims: onBug("a.go", "Warning", "Division by zero")})
	return s, only(t, step)
}

func only(t *testing.T, step review.Step) review.Judged {
	t.Helper()
	if len(step.Findings) != 1 {
		t.Fatalf("want one finding, got %+v", step.Findings)
	}
	return step.Findings[0]
}

func TestARebaseReadsNothingAndMovesTheFindings(t *testing.T) {
	s, first := started(t)
	step := s.push(push{files: []review.Document{file("a.go", 7, bug), file("b.go", 3, other)}})
	got := only(t, step)
	if len(s.read) > 0 || len(s.state.Tasks()) != 1 || step.Verdict != review.NeedsHuman {
		t.Errorf("read %v in tasks %v, verdict %s", s.read, s.state.Tasks(), step.Verdict)
	}
	if got.ID != first.ID || got.StartLine != 8 || !got.Carried || got.State != review.StateOpen {
		t.Errorf("got %+v", got)
	}
	if c := step.Files[1]; c.State != review.FileReviewed || !c.Reused {
		t.Errorf("got %+v", c)
	}
}

func TestAFileIsReadAgainOnlyIfItOrTheReviewChanged(t *testing.T) {
	s, _ := started(t)
	files := []review.Document{file("a.go", 0, bug), file("b.go", 0, other, "more()")}
	if s.push(push{files: files}); !slices.Equal(s.read, []string{"b.go"}) {
		t.Errorf("after a push, read %v", s.read)
	}
	s.revision = "another model"
	if s.push(push{files: files}); len(s.read) != 2 {
		t.Errorf("under another model, read %v", s.read)
	}
}

func TestAFileWhoseReviewLeftADoubtIsReadAgain(t *testing.T) {
	for name, spoil := range map[string]func(*review.Output){
		"a lost serious claim": func(o *review.Output) { o.Result.Dropped = review.Dropped{Total: 1, Serious: 1} },
		"a reviewer that failed": func(o *review.Output) {
			o.Result.Sources = []review.Source{{Name: "risk", State: review.Missing}}
		},
		"the budget": func(o *review.Output) { o.Result.Files[0].Failure = review.Fail(review.BudgetExhausted, "spent") },
	} {
		s, files := &series{t: t}, []review.Document{file("a.go", 0, bug)}
		s.push(push{files: files, spoil: spoil})
		if s.push(push{files: files}); len(s.read) != 1 {
			t.Errorf("after %s, the file was taken as reviewed", name)
		}
	}
}

func TestWhatBecomesOfAFinding(t *testing.T) {
	unread := func(o *review.Output) { o.Result.Files[0].Failure = review.Fail(review.BudgetExhausted, "spent") }
	for name, c := range map[string]struct {
		push  push
		state review.FindingState
		line  int
		stale bool
	}{
		"the model rewords it below a new line": {
			push: push{files: []review.Document{file("a.go", 0, other, bug)}, claims: onBug("a.go", "Warning", "Divides by 0")}, state: review.StateOpen, line: 2,
		},
		"the model forgets it":          {push: push{files: []review.Document{file("a.go", 0, other, bug)}}, state: review.StateOpen, line: 2},
		"its file is renamed":           {push: push{files: []review.Document{file("c.go", 2, bug)}, claims: onBug("c.go", "Warning", "Other words")}, state: review.StateOpen, line: 3},
		"its code changes":              {push: push{files: []review.Document{file("a.go", 0, other)}}, state: review.StateFixed},
		"its file is reverted":          {push: push{files: []review.Document{file("b.go", 0, other)}}, state: review.StateFixed},
		"changed, but not read":         {push: push{files: []review.Document{file("a.go", 0, other)}, spoil: unread}, state: review.StateOpen, stale: true},
		"its code is now in two places": {push: push{files: []review.Document{file("a.go", 0, bug, other, bug)}}, state: review.StateOpen, stale: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, first := started(t)
			step := s.push(c.push)
			got := only(t, step)
			if got.State != c.state || got.StartLine != c.line || got.Stale != c.stale {
				t.Errorf("got %s at line %d, stale %t", got.State, got.StartLine, got.Stale)
			}
			if got.ID != first.ID || got.Fingerprint != first.Fingerprint || got.Title != first.Title {
				t.Errorf("it lost its identity: %+v", got)
			}
			if (step.Verdict == review.MergeReady) != (c.state == review.StateFixed) {
				t.Errorf("the verdict is %s", step.Verdict)
			}
		})
	}
}

func TestARebaseTellsApartTwoPlacesWithTheSameCode(t *testing.T) {
	s, claims := &series{t: t}, onBug("a.go", "Warning", "Division by zero")
	claims[0].Line = 3
	s.push(push{files: []review.Document{file("a.go", 0, bug, other, bug)}, claims: claims})
	if got := only(t, s.push(push{files: []review.Document{file("a.go", 2, bug, other, bug)}})); got.StartLine != 5 {
		t.Errorf("got line %d, stale %t", got.StartLine, got.Stale)
	}
}

func TestADismissalLastsUnlessTheFindingGrowsGraver(t *testing.T) {
	s, first := started(t)
	s.dismissAll()
	step := s.push(push{files: []review.Document{file("a.go", 0, other, bug)}, claims: onBug("a.go", "Warning", "Other words")})
	if got := only(t, step); got.State != review.StateDismissed || got.Triage.By != "maintainer" || step.Verdict != review.MergeReady {
		t.Errorf("got %+v and %s", got, step.Verdict)
	}
	s.state.Triage[first.ID] = review.Triage{State: review.StateOpen}
	if verdict := review.Assess(s.state).Verdict; verdict != review.NeedsHuman {
		t.Errorf("once it is reopened, the verdict is %s", verdict)
	}
	step = s.push(push{files: []review.Document{file("a.go", 0, bug, other)}, claims: onBug("a.go", "Critical", "Division by zero")})
	if got := only(t, step); got.State != review.StateOpen || got.Fingerprint != first.Fingerprint || got.Severity != review.Critical {
		t.Errorf("got %+v", got)
	}
}

func TestADismissedSecretBlocksAgainOnceItsFileChanges(t *testing.T) {
	withSecret := func(below int, more ...string) push {
		d := file("a.go", below, append([]string{`token = "[MASKED:key]"`}, more...)...)
		f := blocking(review.Heuristic)
		f.Anchor, f.Source = d.At(review.Head, below+1, below+1), "secrets"
		return push{files: []review.Document{d}, checks: []review.Finding{review.Identify(f)}}
	}
	s := &series{t: t}
	first := only(t, s.push(withSecret(0)))
	s.dismissAll()
	if step := s.push(withSecret(4)); step.Verdict != review.MergeReady || only(t, step).ID != first.ID {
		t.Errorf("after a rebase: %s", step.Verdict)
	}
	if step := s.push(withSecret(4, other)); step.Verdict != review.Blocked {
		t.Errorf("after an edit: %s", step.Verdict)
	}
	if step := s.push(push{files: []review.Document{file("a.go", 0, other)}}); only(t, step).State != review.StateFixed {
		t.Errorf("after its removal: %+v", step.Findings)
	}
}

func TestAnApprovalLastsWhileWhatWasApprovedIsUnchanged(t *testing.T) {
	for name, c := range map[string]struct {
		push  push
		holds bool
	}{
		"a rebase":                {push{files: []review.Document{file("a.go", 3, bug), file("b.go", 0, other)}}, true},
		"a clean edit elsewhere":  {push{files: []review.Document{file("a.go", 0, bug), file("b.go", 0, "more()")}}, true},
		"an edit of the file":     {push{files: []review.Document{file("a.go", 0, bug, other), file("b.go", 0, other)}}, false},
		"a new finding elsewhere": {push{files: []review.Document{file("a.go", 0, bug), file("b.go", 0, bug)}, claims: onBug("b.go", "Warning", "Again")}, false},
	} {
		s, _ := started(t)
		s.remember("maintainer")
		step := s.push(c.push)
		if holds := step.End != nil && step.End.Passed && step.Approval.By == "maintainer"; holds != c.holds || step.Verdict != review.NeedsHuman {
			t.Errorf("after %s: holds %t, verdict %s", name, holds, step.Verdict)
		}
	}
}

func TestARunWithoutAVerdictLeavesNoMemory(t *testing.T) {
	if memory := review.Remember(planned("a.go"), ""); memory != nil {
		t.Errorf("got %+v", memory)
	}
}
