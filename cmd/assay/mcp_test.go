package main

import (
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"assay.dev/assay/test/fakemodel"
)

type arguments = map[string]any

// agent returns a way to call tools, which gives the answer as JSON. An error is under "error".
func (l *laptop) agent(flags ...string) func(tool string, given arguments) gjson.Result {
	command := l.command(append([]string{"mcp", "--model", "openai/fake", "--model-url", l.url}, flags...)...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(l.t.Context(), &sdk.CommandTransport{Command: command}, nil)
	l.Expect(err).NotTo(HaveOccurred())
	l.t.Cleanup(func() { _ = session.Close() })
	return func(tool string, given arguments) gjson.Result {
		result, err := session.CallTool(l.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: given})
		if err != nil {
			return gjson.Parse(fmt.Sprintf(`{"error":%q}`, err))
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError {
			text = fmt.Sprintf(`{"error":%q}`, text)
		}
		return gjson.Parse(text)
	}
}

func TestAnAgentReviewsReadsAndSeesItsFix(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{withFix}})
	l.commit("cart/total.go", brokenCart)
	call := l.agent()
	started := call("start_review", arguments{"base": "main"})
	l.Expect(started.Get("[verdict,usage.calls]").Raw).To(Equal(`["NeedsHuman",2]`), started.Raw)
	name := started.Get("name").Str
	finding := call("list_findings", arguments{"review": name}).Get("findings.0")
	l.Expect(finding.Get("[path,startLine,decisive]").Raw).To(Equal(`["cart/total.go",4,true]`))

	resolve := arguments{"review": name, "id": finding.Get("id").Str, "reason": "trust me"}
	l.Expect(call("resolve_finding", resolve).Get("error").Str).To(ContainSubstring("only a person"))
	l.Expect(call("approve_review", arguments{"review": name}).Get("error").Str).To(ContainSubstring("unknown tool"))

	l.repo.Write("cart/total.go", "// Fixed.\n"+strings.Replace(brokenCart, finding.Get("quote").Str, finding.Get("replacement").Str, 1))
	again := call("start_review", arguments{"base": "main"})
	l.Expect(again.Get("verdict").Str).To(Equal("MergeReady"))
	l.Expect(call("list_findings", arguments{"review": again.Get("name").Str, "closed": true}).Get("findings.#.state").Raw).To(Equal(`["Fixed"]`))

	l.Expect(l.agent("--allow-decisions")("resolve_finding", resolve).Get("verdict").Str).To(Equal("MergeReady"))
}

func TestAnAgentsOwnFindingsAreAdmittedTogetherOrNotAtAll(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("cart/total.go", brokenCart)
	call := l.agent()
	name := call("start_review", arguments{"base": "main"}).Get("name").Str
	claim := func(quote string) arguments {
		return arguments{"path": "cart/total.go", "quote": quote, "severity": "Warning", "title": "Mine", "body": "So."}
	}
	refused := call("publish_findings", arguments{"review": name, "findings": []any{claim("i <= len(items)"), claim("invented code")}})
	l.Expect(refused.Get("error").Str).To(ContainSubstring("finding 2: the quote is not in"))
	added := call("publish_findings", arguments{"review": name, "findings": []any{claim("i <= len(items)")}})
	l.Expect(call("list_findings", arguments{"review": added.Get("name").Str}).Get("findings.#.verification.outcome").Raw).To(Equal(`["Verified"]`))
}

func TestAnAgentPausesResumesAndCancels(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{Hold: "all"}}})
	l.commit("cart/total.go", brokenCart)
	call := l.agent()
	start := func() arguments {
		return arguments{"review": call("start_review", arguments{"base": "main", "wait_seconds": 0}).Get("name").Str}
	}
	first, second := start(), start()
	l.Expect(call("cancel_review", first).Get("phase").Str).To(Equal("Cancelled"))
	l.Expect(call("pause_review", second).Get("suspended").Bool()).To(BeTrue())
	l.model.Release("all")
	l.Expect(call("get_review", second).Get("verdict").Str).To(BeEmpty())
	call("resume_review", second)
	l.Expect(call("get_review", second).Get("verdict").Str).To(Equal("MergeReady"))
}
