package gateway

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
)

func TestFinalFaultsAreNamedAndNotRetried(t *testing.T) {
	for name, c := range map[string]struct {
		provider model.Provider
		response http.HandlerFunc
		reason   review.Reason
		words    string
	}{
		"spent quota":            {model.OpenAI, respond(429, `{"error":{"type":"insufficient_quota","message":"Pay up."}}`), review.ModelQuotaSpent, "Pay up."},
		"spend limit":            {model.Anthropic, respond(429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`), review.ModelQuotaSpent, "quota"},
		"no credit":              {model.Anthropic, refuse(400, "Your credit balance is too low"), review.ModelQuotaSpent, "credit"},
		"no credit inside a 200": {model.OpenAI, respond(200, `{"error":{"code":402,"message":"Add funds"}}`), review.ModelQuotaSpent, "Add funds"},
		"OpenAI overflow":        {model.OpenAI, respond(400, `{"error":{"code":"context_length_exceeded"}}`), review.ContextOverflow, "contextTokens"},
		"llama.cpp overflow":     {model.OpenAI, respond(400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`), review.ContextOverflow, "contextTokens"},
		"Gemini overflow":        {model.OpenAI, respond(400, `[{"error":{"message":"Input exceeds the maximum number of tokens"}}]`), review.ContextOverflow, "(Input exceeds"},
		"above the rate itself":  {model.OpenAI, refuse(429, "Request too large for m1 on tokens per min"), review.ContextOverflow, "per min"},
		"Anthropic overflow":     {model.Anthropic, refuse(400, "prompt is too long: 9 > 8"), review.ContextOverflow, "too long"},
		"a proxy's size limit":   {model.Anthropic, respond(413, "<html>"), review.ContextOverflow, "this long"},
		"window filled":          {model.Anthropic, respond(200, `{"stop_reason":"model_context_window_exceeded"}`), review.ContextOverflow, "filled"},
		"Gemini's wrong key":     {model.OpenAI, respond(400, `[{"error":{"message":"Please pass a valid API key"}}]`), review.ModelKeyRefused, "refused the key"},
		"part of the key quoted": {model.OpenAI, refuse(401, "Incorrect: "+testKey[:9]), review.ModelKeyRefused, "key (HTTP 401);"},
		"the key echoed":         {model.OpenAI, refuse(403, "Bearer "+testKey+"\nno"), review.ModelKeyRefused, "(Bearer [redacted] no)"},
		"terminal escapes":       {model.OpenAI, respond(400, "a\x1b[2Jb"), review.ModelRefused, "(a [2Jb)"},
		"OpenAI refusal":         {model.OpenAI, respond(200, `{"choices":[{"finish_reason":"stop","message":{"refusal":"I cannot."}}]}`), review.ModelRefused, "I cannot."},
		"filtered reply":         {model.OpenAI, respond(200, `{"choices":[{"finish_reason":"content_filter","message":{}}]}`), review.ModelRefused, "content_filter"},
		"filtered prompt":        {model.OpenAI, respond(400, `{"error":{"code":"content_filter"}}`), review.ModelRefused, "filtered"},
		"Anthropic refusal":      {model.Anthropic, respond(200, `{"stop_reason":"refusal"}`), review.ModelRefused, "refused to answer"},
		"a web page":             {model.OpenAI, respond(200, "<!doctype html>"), review.ModelNotFound, "web page"},
		"an endless body":        {model.OpenAI, respond(200, strings.Repeat(" ", maxResponseBytes+1)), review.UnusableAnswer, "16 MiB"},
		"a long Retry-After":     {model.OpenAI, respond(429, "{}", "Retry-After", "3600"), review.ModelUnavailable, "pause of 1h"},
	} {
		t.Run(name, func(t *testing.T) {
			g, s := NewWithT(t), serve(t, c.provider, c.response)
			g.Expect(errorOf(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a")))).To(failWith(c.reason, c.words))
			g.Expect(s.sent()).To(HaveLen(1))
		})
	}
}

func TestPassingFaultsAreRetriedAndChargedIfTheyMayHaveBeenProcessed(t *testing.T) {
	for name, c := range map[string]struct {
		response http.HandlerFunc
		charged  bool
	}{
		"rate limit":              {refuse(429, "You exceeded your current quota"), false},
		"rate limit inside a 200": {respond(200, `{"error":{"code":429}}`), false},
		"overload":                {refuse(529, "Overloaded"), false},
		"a proxy's timeout":       {respond(504, "<html>"), true},
		"broken connection":       {hangUp, true},
		"broken body":             {respond(200, `{"cho`, "Content-Length", "99"), true},
		"not JSON":                {respond(200, `{"cho`), true},
		"no reply":                {respond(200, `{}`), true},
		"null":                    {respond(200, `null`), true},
		"error inside a 200":      {respond(200, `{"error":"upstream died"}`), true},
		"error inside a choice":   {respond(200, `{"choices":[{"finish_reason":"error","message":{"content":"par"},"error":{"code":502}}]}`), true},
	} {
		t.Run(name, func(t *testing.T) {
			eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
				s := serve(t, provider, c.response)
				session := open(quickGateway(nil), s.endpoint)
				g.Expect(session.Complete(t.Context(), question("a"))).To(HaveField("Text", "fine"))
				g.Expect(s.sent()).To(HaveLen(2))
				g.Expect(session.Usage().OutputTokens > 4000).To(Equal(c.charged))
			})
		})
	}
}

func TestRetryAfterIsReadInBothForms(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	in := func(d time.Duration) string { return now.Add(d).Format(http.TimeFormat) }
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"7", "", 7 * time.Second}, {"0.5", "", time.Second / 2}, {in(time.Minute), "", time.Minute},
		{in(time.Hour + time.Second), in(time.Hour), time.Second},
		{in(-time.Minute), "", 0}, {"-1", "", 0}, {"NaN", "", 0}, {"soon", "", 0},
	} {
		NewWithT(t).Expect(retryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now)).To(Equal(c.want), c.value)
	}
}

func TestSilentTruncationIsAnOverflow(t *testing.T) {
	code := strings.Repeat("\tif err := run(ctx, a, b); err != nil {\n", 600)
	for name, c := range map[string]struct {
		text string
		read int
		cut  bool
	}{
		"half a window":          {code, 1026, true},
		"exactly a window":       {code, 4096, true},
		"a thrifty tokenizer":    {code, 4500, false},
		"mostly indentation":     {strings.Repeat(strings.Repeat(" ", 60)+"end\n", 600), 1300, false},
		"too short to cut":       {code[:3000], 10, false},
		"the server counts none": {code, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, model.OpenAI, completion(fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":1}`, c.read)))
			want := Succeed()
			if c.cut {
				want = failWith(review.ContextOverflow, fmt.Sprint("read only ", c.read))
			}
			NewWithT(t).Expect(errorOf(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question(c.text)))).To(want)
		})
	}
}

func TestARefusedParameterIsDroppedOnceForAllRuns(t *testing.T) {
	for _, parameter := range []string{"temperature", "reasoning_effort", "max_tokens", "response_format", "tools"} {
		t.Run(parameter, func(t *testing.T) {
			g, gateway := NewWithT(t), quickGateway(nil)
			s := serveWith(t, model.OpenAI, openAIDouble(fakemodel.Config{Unsupported: []string{parameter}}))
			s.endpoint.Temperature, s.endpoint.ReasoningEffort = new(0.2), "low"
			for range 2 {
				g.Expect(open(gateway, s.endpoint).Complete(t.Context(), fullRequest())).Error().NotTo(HaveOccurred())
			}
			g.Expect(s.sent()).To(HaveLen(3))
			g.Expect(s.last("[temperature,reasoning_effort,max_tokens,response_format,tools]").Array()).To(HaveLen(4), "the others stay")
			g.Expect(s.last("[max_tokens,max_completion_tokens]").Raw).To(Equal("[4000]"))
			g.Expect(s.last("messages").Raw).To(ContainSubstring("package shop"))
		})
	}
}

func TestRefusalsAreUnderstoodInEachServersWords(t *testing.T) {
	for _, c := range []struct {
		provider model.Provider
		status   int
		message  string
		gone     string
	}{
		{model.OpenAI, 400, "m1 does not support tools", "tools"},
		{model.OpenAI, 500, "tools param requires --jinja flag", "tools"},
		{model.OpenAI, 404, "No endpoints found that support tool use", "tools"},
		{model.OpenAI, 400, "Function calling with a response mime type: 'application/json' is unsupported", "response_format"},
		{model.OpenAI, 400, "Function call is missing a thought_signature", "messages.2.tool_calls"},
		{model.OpenAI, 400, "max_tokens is too large: 4000. This model supports at most 2048", `[max_tokens]|#(==4000)`},
		{model.Anthropic, 400, "`temperature` is deprecated for this model.", "temperature"},
		{model.Anthropic, 400, "This model does not support the effort parameter.", "output_config.effort"},
		{model.Anthropic, 400, "'m1' does not support output format.", "output_config.format"},
	} {
		t.Run(c.message, func(t *testing.T) {
			g, s := NewWithT(t), serve(t, c.provider, refuse(c.status, c.message))
			s.endpoint.Temperature, s.endpoint.ReasoningEffort = new(0.2), "low"
			g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), fullRequest())).Error().NotTo(HaveOccurred())
			g.Expect(s.last(c.gone).Exists()).To(BeFalse())
			g.Expect(gjson.Get(s.sent()[0], c.gone).Exists()).To(BeTrue())
			g.Expect(s.sent()).To(HaveLen(2))
		})
	}
}

func TestAGuessThatDidNotHelpIsNotRemembered(t *testing.T) {
	g, bad := NewWithT(t), refuse(400, "invalid input near 'tools'")
	s := serve(t, model.OpenAI, bad, bad)
	session := open(quickGateway(nil), s.endpoint)
	g.Expect(errorOf(session.Complete(t.Context(), fullRequest()))).To(failWith(review.ModelRefused, "invalid input"))
	g.Expect(session.Complete(t.Context(), fullRequest())).Error().NotTo(HaveOccurred())
	g.Expect(s.last("tools").Exists()).To(BeTrue())
}

func TestACapThatCrowdsTheWindowIsLowered(t *testing.T) {
	g, s := NewWithT(t), serveWith(t, model.OpenAI, openAIDouble(fakemodel.Config{ContextTokens: 8192}))
	session, request := open(quickGateway(nil), s.endpoint), question("a")
	request.MaxOutputTokens = 8192
	g.Expect(session.Complete(t.Context(), request)).Error().NotTo(HaveOccurred())
	g.Expect(s.last("max_tokens").Int()).To(BeEquivalentTo(2048))
	request.Messages[0].Text = strings.Repeat("word ", 9000)
	g.Expect(errorOf(session.Complete(t.Context(), request))).To(failWith(review.ContextOverflow, "8192"))
}

func FuzzResponseFault(f *testing.F) {
	f.Add(200, "1e99", `{"choices":[{"error":{"code":429}}]}`)
	f.Add(400, "Inf", `[{"error":"`+testKey+`"}]`)
	r := &route{connection: &connection{key: testKey}}
	f.Fuzz(func(t *testing.T, status int, wait, body string) {
		g, fault := NewWithT(t), responseFault(status, http.Header{"Retry-After": {wait}}, []byte(body))
		if fault == nil {
			g.Expect(status / 100).To(Equal(2))
			return
		}
		g.Expect(fault.wait).To(BeNumerically(">=", 0))
		g.Expect(r.failure(fault).Message).NotTo(Or(ContainSubstring(testKey), MatchRegexp(`[[:cntrl:]]`)))
	})
}
