package reviewer

import (
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
)

// serve runs the job through the gateway, against the strict server.
func (j *job) serve(t *testing.T, config fakemodel.Config) (*review.Result, []fakemodel.Request) {
	t.Helper()
	fake := fakemodel.New(config)
	server := httptest.NewServer(fake)
	defer server.Close()
	j.Settings.Verifier = j.Settings.Reviewer
	endpoint := model.Endpoint{Name: "main", Model: "m", Provider: model.OpenAI, URL: server.URL + "/v1"}
	j.Model = gateway.New(nil).Session("team", []model.Endpoint{endpoint}, gateway.NewAccount(gateway.FixedBank(1e6)))
	out, err := Run(t.Context(), j.Spec, j.Inputs)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return out.Result, fake.Requests()
}

func TestEveryLineOfALongFileReachesASmallModel(t *testing.T) {
	g, lines := NewWithT(t), numbered(5000)
	j := newJob(added("long.go", lines...))
	j.Settings.ToolSteps = 4
	result, requests := j.serve(t, fakemodel.Config{ContextTokens: 8192, Rules: []fakemodel.Rule{
		{When: "price(4321)", Report: &fakemodel.Finding{Title: "Wrong price"}},
	}})
	g.Expect(states(result)).To(Equal("read"))
	g.Expect(result.Findings).To(ConsistOf(And(HaveField("StartLine", 4321), HaveField("Verification.Outcome", review.Verified))))
	var shown []string
	for _, request := range requests {
		for line := range strings.SplitSeq(request.Prompt, "\n") {
			if _, text, ok := strings.Cut(line, "+total"); ok && request.Task == fakemodel.Review {
				shown = append(shown, "total"+text)
			}
		}
	}
	g.Expect(shown).To(Equal(lines))
}

func TestAPromptCutInSilenceIsSplitAndReadAgain(t *testing.T) {
	g := NewWithT(t)
	result, requests := newJob(added("cart.go", numbered(1000)...)).serve(t, fakemodel.Config{Rules: []fakemodel.Rule{
		{Times: 1, Reply: &fakemodel.Reply{Text: report(nil), PromptTokens: 1024}},
		{When: "price(7)", Report: &fakemodel.Finding{Title: "Wrong price", Severity: "Suggestion"}},
	}})
	g.Expect(requests).To(HaveLen(3))
	g.Expect(states(result)).To(Equal("read"))
	g.Expect(result.Findings).To(HaveLen(1))
}

func TestAReviewWorksWhateverTheServerLacks(t *testing.T) {
	for _, unsupported := range [][]string{nil, {"response_format"}, {"tools"}, {"response_format", "tools", "max_tokens"}} {
		t.Run(strings.Join(unsupported, ","), func(t *testing.T) {
			g, j := NewWithT(t), newJob(cart())
			j.Settings.ToolSteps = 1
			result, requests := j.serve(t, fakemodel.Config{Unsupported: unsupported, Rules: []fakemodel.Rule{
				{Times: 1, Reply: &fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "search", Arguments: `{"text":"Total"}`}}}},
				{When: "i <= len", Report: &fakemodel.Finding{Title: "Off by one"}},
			}})
			g.Expect(result.Findings).To(ConsistOf(HaveField("Verification.Outcome", review.Verified)))
			g.Expect(requests).To(HaveLen(3 + len(unsupported)))
		})
	}
}
