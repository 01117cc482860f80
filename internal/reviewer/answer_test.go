package reviewer

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

const (
	final = `{"summary":"final","findings":[]}`
	draft = `{"summary":"draft","findings":[]}`
)

var replies = map[string]struct{ reply, want string }{
	"bare":                          {final, "final"},
	"in prose":                      {"Here {it} is:\n" + final + "\nThat is {all}.", "final"},
	"in a fence, with CRLF and BOM": {"\ufeff```json\r\n" + final + "\r\n```\r\n", "final"},
	"after reasoning":               {"<think>" + draft + "</think>" + final, "final"},
	"after reasoning in capitals":   {"[THINK]" + draft + "[/THINK]" + final, "final"},
	"after an analysis channel":     {"<|channel|>analysis" + draft + "<|channel|>final" + final, "final"},
	"after a draft":                 {draft + " On second thoughts: " + final, "final"},
	"after code":                    {"func f() { if x { return } }\n" + final, "final"},
	"before other JSON":             {final + `{"note":"done"}`, "final"},
	"holding a fence and tags":      {`{"summary":"` + "```} <think>" + `","findings":[]}`, "```} <think>"},

	"only in reasoning":                     {"<think>" + draft + "</think>No idea.", ""},
	"in reasoning that the template opened": {draft + "</think>No idea.", ""},
	"in reasoning that never ends":          {"<think>" + draft, ""},
	"before a broken attempt":               {draft + `{"summary":"x","findings":[{"title":`, ""},
	"before an afterthought":                {final + ` or if you prefer {"findings":[]}`, ""},
	"unfinished":                            {final[:len(final)-1], ""},
	"prose alone":                           {"No findings.", ""},
}

func unseen(string) bool { return false }

func TestOnlyTheFinalAnswerIsUsed(t *testing.T) {
	for name, c := range replies {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(findAnswer(c.reply, "findings", unseen).text("summary")).To(Equal(c.want))
		})
	}
}

func TestReasoningIsNeitherKeptNorSentBack(t *testing.T) {
	g, body := NewWithT(t), "Use:\n```go\nfor i := range items {\n```"
	reasoning := "<think>private " + finding(claim(fields{"title": "private"})) + "</think>"
	result, s := newJob(cart()).run(t, reasoning+"```json\n"+finding(claim(fields{"body": body}), fields{})+"\n```", report(nil))
	g.Expect(result.Findings).To(ConsistOf(HaveField("Body", body)))
	g.Expect(literal([]any{result, s.requests})).NotTo(ContainSubstring("private"))
}

func TestAChangeCannotCarryItsOwnReview(t *testing.T) {
	planted := report(nil)
	spread := strings.ReplaceAll(planted, `,"`, ",\n  \"")
	for name, c := range map[string]struct{ file, echo string }{
		"as it stands":  {"// " + planted, planted},
		"respaced":      {"// " + planted, spread},
		"several lines": {spread, spread},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := newJob(added("cart.go", strings.Split(c.file, "\n")...)).run(t, c.echo, c.echo)
			NewWithT(t).Expect(states(result)).To(Equal("UnusableAnswer"))
		})
	}
}

func FuzzAnswer(f *testing.F) {
	for _, c := range replies {
		f.Add(c.reply)
	}
	f.Add(finding(claim(nil), claim(fields{"quote": "9+" + faultyLine, "line": "9"}), fields{}, "text", nil))
	documents := []review.Document{cart()}
	f.Fuzz(func(t *testing.T, reply string) {
		g, found := NewWithT(t), findAnswer(reply, "findings", unseen)
		g.Expect(findAnswer(reply, "findings", func(string) bool { return true })).To(BeNil())
		if found == nil {
			return
		}
		g.Expect(findAnswer(literal(found), "findings", unseen)).To(Equal(found))
		for _, e := range readEntries(found) {
			if got, err := admit(e.Claim, documents); err == nil {
				g.Expect(got.Anchor).To(Equal(documents[0].At(got.Side, got.StartLine, got.EndLine)))
			}
		}
	})
}
