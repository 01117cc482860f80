package reviewer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

const (
	faultyLine = "\tfor i := 0; i <= len(items); i++ {"
	guardLine  = "\tif len(items) == 0 {"
)

// cart is a file whose line 9 gains an off-by-one.
func cart() review.Document {
	head := []string{
		"package shop", "", "// Total never reads past the end.", "func Total(items []int) (sum int) {",
		guardLine, "\t\treturn 0", "\t}", "", faultyLine, "\t\tsum += items[i]", "\t}", "\treturn sum", "}",
	}
	base := slices.Clone(head)
	base[8] = "\tfor i := range items {"
	return review.Document{
		Path: "cart.go", Change: review.Modified, Base: review.Version{Lines: base},
		Head: review.Version{Lines: head, Declarations: []review.Declaration{{Name: "Total", Start: 4, End: 13}}},
		Hunks: []review.Hunk{{Heading: head[3], Lines: []review.Line{
			{Old: 8, New: 8}, {Old: 9, Text: base[8]}, {New: 9, Text: head[8]}, {Old: 10, New: 10, Text: head[9]},
		}}},
	}
}

func added(path string, lines ...string) review.Document {
	var hunk review.Hunk
	for i, line := range lines {
		hunk.Lines = append(hunk.Lines, review.Line{New: i + 1, Text: line})
	}
	return review.Document{Path: path, Change: review.Added, Head: review.Version{Lines: lines}, Hunks: []review.Hunk{hunk}}
}

func numbered(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("total += price(%d)", i+1)
	}
	return lines
}

type fields = map[string]any

func with(object, changes fields) fields {
	maps.Copy(object, changes)
	return object
}

// claim is a sound Suggestion about cart, but for the changes.
func claim(changes fields) fields {
	return with(fields{
		"path": "cart.go", "line": 9, "quote": faultyLine, "title": "Off by one", "body": "The last index is past the end.",
		"severity": "Suggestion", "category": "Correctness", "replacement": nil, "trigger": "None",
	}, changes)
}

// report is a complete and clean answer about cart, but for the changes.
func report(changes fields) string {
	return literal(with(fields{
		"summary": "Rewrites a loop.", "blast_radius": "None.", "tests": "None.", "guard_symmetry": "Same.",
		"files": []string{"cart.go"}, "findings": []any{},
	}, changes))
}

func finding(claims ...any) string { return report(fields{"findings": claims}) }

// script is a model that gives its replies in order: each a text, a model.Reply
// or an error. The test fails unless it is asked for exactly those.
type script struct {
	mu       sync.Mutex
	replies  []any
	requests []model.Request
}

func (s *script) Complete(_ context.Context, request model.Request) (model.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if len(s.requests) > len(s.replies) {
		return model.Reply{}, fmt.Errorf("call %d is one too many: %s", len(s.requests), s.said(len(s.requests)-1))
	}
	switch reply := s.replies[len(s.requests)-1].(type) {
	case error:
		return model.Reply{}, reply
	case model.Reply:
		return reply, nil
	default:
		return model.Reply{Text: fmt.Sprint(reply)}, nil
	}
}

// said is the last message of a request.
func (s *script) said(request int) string {
	messages := s.requests[request].Messages
	return messages[len(messages)-1].Text
}

// job is a review task that a test may alter before it runs.
type job struct {
	task.Spec
	Inputs
}

func newJob(documents ...review.Document) *job {
	j := &job{}
	j.Kind, j.Evidence.Documents = review.KindReview, documents
	j.Settings.Reviewer = review.Model{Name: "main", MaxOutputTokens: 2048}
	j.Settings.Verifier = review.Model{Name: "second", MaxOutputTokens: 2048}
	j.Snapshot = func() (task.Snapshot, error) { return task.Snapshot{}, nil }
	for i := range documents {
		j.Slice.Parts = append(j.Slice.Parts, review.Part{Path: documents[i].Path, To: len(documents[i].Hunks)})
	}
	return j
}

func (j *job) output(t *testing.T, replies ...any) (review.Output, *script) {
	t.Helper()
	g, s := NewWithT(t), &script{replies: replies}
	j.Model = s
	out, err := Run(t.Context(), j.Spec, j.Inputs)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(len(s.requests)).To(Equal(len(replies)), "calls")
	return out, s
}

// run also holds the result to what a driver demands before it records one.
func (j *job) run(t *testing.T, replies ...any) (*review.Result, *script) {
	t.Helper()
	out, s := j.output(t, replies...)
	accepted, err := new(review.State).Accept(j.Task, out, j.Evidence.Documents, j.Evidence.ReadHead(j.Snapshot))
	NewWithT(t).Expect(accepted, err).To(Equal(out))
	return out.Result, s
}

// states gives each file's reason for failing, or "read".
func states(result *review.Result) string {
	var all []string
	for _, file := range result.Files {
		if file.Failure == nil {
			all = append(all, "read")
		} else {
			all = append(all, string(file.Failure.Reason))
		}
	}
	return strings.Join(all, " ")
}

var (
	overflow = review.Fail(review.ContextOverflow, "too long")
	spent    = review.Fail(review.BudgetExhausted, "spent")
	cutOff   = model.Reply{Text: report(nil), Truncated: true}
)
