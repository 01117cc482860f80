package reviewer

import (
	"errors"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

func outline(path, text string) []review.Declaration { return code.Parse(path, text).Spans() }

func TestToolsAnswerFromTheHead(t *testing.T) {
	snapshot := task.Snapshot{Files: map[string]review.Version{
		"tax.go":  {Lines: []string{"package shop", "func (t Tax) Rate() int {", "}"}},
		"long.go": {Lines: numbered(500)},
		"wide.go": {Lines: slices.Repeat([]string{strings.Repeat("x", 1000)}, 100)},
	}}
	for name, c := range map[string]struct {
		tool, arguments, want string
		loads                 bool
	}{
		"a file of the slice":       {"read", `{"path":"cart.go","line":9}`, "\n9 " + faultyLine, false},
		"another file":              {"read", `{"path":"tax.go"}`, "\n1 package shop", true},
		"a long file":               {"read", `{"path":"long.go","line":"401"}`, "\n500 total", true},
		"a wide file":               {"read", `{"path":"wide.go"}`, "…", true},
		"past the end":              {"read", `{"path":"cart.go","line":99}`, "only 13 lines", false},
		"a file of this package":    {"read", `{"path":"tools.go"}`, "no text at that path", true},
		"a text":                    {"search", `{"text":"Rate()"}`, `"tax.go" 2 func`, true},
		"a common text":             {"search", `{"text":"price("}`, "500 lines; at most 30", true},
		"a definition in the slice": {"find_definition", `{"name":"shop.Total"}`, "\n4 func Total", false},
		"a method":                  {"find_definition", `{"name":"Rate"}`, "\n2 func (t Tax)", true},
		"no definition":             {"find_definition", `{"name":"ate"}`, "Try search", true},
		"broken arguments":          {"read", `{"path":`, "Call read with", false},
		"no arguments":              {"search", ``, "Call read with", false},
		"an unknown tool":           {"write", `{"path":"cart.go"}`, "Call read with", false},
	} {
		t.Run(name, func(t *testing.T) {
			g, loaded := NewWithT(t), false
			tools := toolbox{documents: []review.Document{cart()}, outline: outline, snapshot: func() (task.Snapshot, error) {
				loaded = true
				return snapshot, nil
			}}
			result := tools.run(model.ToolCall{Name: c.tool, Arguments: c.arguments})
			g.Expect(result).To(ContainSubstring(c.want))
			g.Expect(len([]rune(result))).To(BeNumerically("<=", maxResult))
			g.Expect(loaded).To(Equal(c.loads))
		})
	}
}

func TestAGapInTheSnapshotIsDisclosed(t *testing.T) {
	for _, load := range []func() (task.Snapshot, error){
		func() (task.Snapshot, error) { return task.Snapshot{Partial: true}, nil },
		func() (task.Snapshot, error) { return task.Snapshot{}, errors.New("evicted") },
	} {
		tools := toolbox{snapshot: load}
		for _, tool := range toolDefinitions {
			call := model.ToolCall{Name: tool.Name, Arguments: `{"path":"x","text":"x","name":"x"}`}
			NewWithT(t).Expect(tools.run(call)).To(ContainSubstring("absence proves nothing"))
		}
	}
}

func searching(calls int) model.Reply {
	return model.Reply{ToolCalls: slices.Repeat([]model.ToolCall{{Name: "search", Arguments: `{"text":"Total"}`}}, calls)}
}

func TestTheLastStepForcesAnAnswer(t *testing.T) {
	g, j := NewWithT(t), newJob(cart())
	j.Settings.ToolSteps = 2
	result, s := j.run(t, searching(maxCallsPerStep+1), searching(1), report(nil))
	g.Expect(states(result)).To(Equal("read"))
	g.Expect(s.requests).To(HaveExactElements(HaveField("MustAnswer", false), HaveField("MustAnswer", false), HaveField("MustAnswer", true)))
	g.Expect(s.said(1)).To(HavePrefix("Not run"))
	g.Expect(s.said(2)).To(And(ContainSubstring("func Total"), HaveSuffix("Answer now.")))
}

func TestAModelThatNeverStopsCallingToolsFails(t *testing.T) {
	j := newJob(cart())
	j.Settings.ToolSteps = 1
	result, _ := j.run(t, searching(1), searching(1), searching(1))
	NewWithT(t).Expect(states(result)).To(Equal("UnusableAnswer"))
}

func TestToolResultsThatOverflowTheWindowAreDoneWithout(t *testing.T) {
	g, j := NewWithT(t), newJob(added("cart.go", "package shop"))
	j.Settings.ToolSteps, j.Settings.Reviewer.MaxOutputTokens = 2, minOutputTokens
	result, s := j.run(t, searching(1), overflow, report(nil))
	g.Expect(states(result)).To(Equal("read"))
	g.Expect(s.requests[2].Tools).To(BeEmpty())
}
