package gateway

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

func TestAWholeConversationIsAcceptedAtOnce(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		s := serve(t, provider)
		g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), fullRequest())).To(Equal(model.Reply{Text: "fine"}))
		g.Expect(s.sent()).To(HaveLen(1))
		g.Expect(s.last("tool_choice").Raw).To(ContainSubstring("none"))
		g.Expect(s.last("[response_format.json_schema.schema.properties,output_config.format.schema.properties]|0|@keys").Raw).To(Equal(`["why","outcome"]`))
		g.Expect(s.last("[temperature,reasoning_effort,output_config.effort]").Raw).To(Equal("[]"))
	})
}

func TestSettingsAreSentWhenSet(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		s := serve(t, provider)
		s.endpoint.Temperature, s.endpoint.ReasoningEffort = new(0.0), "high"
		request := question("a")
		request.MaxOutputTokens = 64000
		g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), request)).Error().NotTo(HaveOccurred())
		g.Expect(s.last("[max_tokens,temperature,reasoning_effort,output_config.effort]").Raw).To(Equal(`[64000,0,"high"]`))
	})
}

func TestOnlyOpenAIItselfGetsTheNewerCapField(t *testing.T) {
	for host, newer := range map[string]bool{"api.openai.com": true, "acme.openai.azure.com": true, "localhost": false, "generativelanguage.googleapis.com": false} {
		params := openAIParams(host, prompt{Request: question("a")})
		NewWithT(t).Expect([]bool{params.MaxCompletionTokens.Valid(), params.MaxTokens.Valid()}).To(Equal([]bool{newer, !newer}), host)
	}
}

func TestRepliesAreRead(t *testing.T) {
	call := []model.ToolCall{{ID: "c", Name: "read", Arguments: `{"a":1}`}}
	for name, c := range map[string]struct {
		provider model.Provider
		body     string
		reply    model.Reply
		usage    review.Usage
	}{
		"OpenAI tool call": {model.OpenAI, `{"choices":[{"finish_reason":"tool_calls","message":{"content":null,"reasoning":"hm","tool_calls":[{"id":"c","type":"function","function":{"name":"read","arguments":"{\"a\":1}"}}]}}],
			"error":null,"usage":{"prompt_tokens":30,"completion_tokens":5,"total_tokens":35,"prompt_tokens_details":{"cached_tokens":20}}}`,
			model.Reply{ToolCalls: call}, review.Usage{Calls: 1, InputTokens: 30, CachedInputTokens: 20, OutputTokens: 5}},
		"OpenAI cut off while reasoning, counted only in the total": {model.OpenAI, `{"choices":[{"finish_reason":"length","message":{}}],"usage":{"prompt_tokens":30,"completion_tokens":0,"total_tokens":130}}`,
			model.Reply{Truncated: true}, review.Usage{Calls: 1, InputTokens: 30, OutputTokens: 100}},
		"Anthropic tool call": {model.Anthropic, `{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"a"},{"type":"tool_use","id":"c","name":"read","input":{"a":1}}],"stop_reason":"tool_use",
			"usage":{"input_tokens":4,"cache_creation_input_tokens":6,"cache_read_input_tokens":20,"output_tokens":5}}`,
			model.Reply{Text: "a", ToolCalls: call}, review.Usage{Calls: 1, InputTokens: 30, CachedInputTokens: 20, OutputTokens: 5}},
		"Anthropic cut off": {model.Anthropic, `{"content":[{"type":"text","text":"a"}],"stop_reason":"max_tokens","usage":{"input_tokens":30,"output_tokens":9}}`,
			model.Reply{Text: "a", Truncated: true}, review.Usage{Calls: 1, InputTokens: 30, OutputTokens: 9}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			session := open(quickGateway(nil), serve(t, c.provider, respond(200, c.body, "Content-Type", "text/plain")).endpoint)
			g.Expect(session.Complete(t.Context(), question("a"))).To(Equal(c.reply))
			g.Expect(session.Usage()).To(Equal(c.usage))
		})
	}
}

func TestAnthropicCachesTheSystemBlock(t *testing.T) {
	g, s := NewWithT(t), serve(t, model.Anthropic)
	g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred())
	g.Expect(s.last("system").Raw).To(MatchJSON(`[{"type":"text","text":"Review.","cache_control":{"type":"ephemeral"}}]`))
}

func TestNothingComesFromTheEnvironment(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		other := serve(t, provider)
		for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"} {
			t.Setenv(name, "ambient")
		}
		t.Setenv(strings.ToUpper(string(provider))+"_CUSTOM_HEADERS", "X-Extra: ambient")
		t.Setenv(strings.ToUpper(string(provider))+"_BASE_URL", other.URL)
		s := serve(t, provider)
		s.endpoint.APIKey = ""
		g.Expect(errorOf(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a")))).To(failWith(review.ModelKeyRefused, "key is set"))
		g.Expect(fmt.Sprint(s.headers)).NotTo(Or(ContainSubstring("ambient"), ContainSubstring("Authorization"), ContainSubstring("X-Api-Key")))
		g.Expect(other.sent()).To(BeEmpty())
	})
}

func TestSettingsWorkAsPeopleTypeThem(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		s := serve(t, provider)
		s.endpoint.APIKey = "\ufeff" + testKey + "\r\n"
		for _, path := range map[model.Provider][]string{model.OpenAI: {"/v1/", "/v1/chat/completions", "/v1?api-version=1"}, model.Anthropic: {"", "/", "/v1/messages"}}[provider] {
			s.endpoint.URL = s.URL + path
			g.Expect(open(quickGateway(nil), s.endpoint).Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred(), path)
		}
	})
}

func TestAWrongSettingShowsItsCause(t *testing.T) {
	eachProvider(t, func(t *testing.T, g *WithT, provider model.Provider) {
		s, closed, elsewhere := serve(t, provider), serve(t, provider), serve(t, provider)
		closed.Close()
		redirect := serve(t, provider, respond(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL+"/v1/messages?key="+testKey))
		for _, c := range []struct {
			change func(*model.Endpoint)
			reason review.Reason
			words  string
		}{
			{func(e *model.Endpoint) { e.APIKey = "wrong" }, review.ModelKeyRefused, "refused the key"},
			{func(e *model.Endpoint) { e.APIKey = testKey + "\n" + testKey }, review.ModelKeyRefused, "line break"},
			{func(e *model.Endpoint) { e.Model = "m9" }, review.ModelNotFound, "m9"},
			{func(e *model.Endpoint) { e.Name = "other" }, review.ModelNotFound, `no model named "main"`},
			{func(e *model.Endpoint) { e.URL = s.URL + "/api" }, review.ModelNotFound, "base of the API"},
			{func(e *model.Endpoint) { e.URL = strings.Replace(s.URL, "//", "//me:"+testKey+"@", 1) }, review.ModelNotFound, "without credentials"},
			{func(e *model.Endpoint) { e.URL = strings.Replace(s.URL, "http", "https", 1) }, review.ModelUnavailable, "does not speak HTTPS"},
			{func(e *model.Endpoint) { e.URL = closed.URL }, review.ModelUnavailable, "connection refused"},
			{func(e *model.Endpoint) { e.URL = redirect.URL }, review.ModelNotFound, "redirects"},
			{func(e *model.Endpoint) { e.CABundle = "none" }, review.ModelUnavailable, "no certificate"},
		} {
			endpoint := s.endpoint
			c.change(&endpoint)
			session := open(quickGateway(nil), endpoint)
			g.Expect(errorOf(session.Complete(t.Context(), question("a")))).To(failWith(c.reason, c.words))
			g.Expect(session.Usage()).To(BeZero(), c.words)
		}
		g.Expect(s.sent()).To(HaveLen(3), "none is retried")
		g.Expect(elsewhere.sent()).To(BeEmpty())
	})
}

func TestAPrivateAuthorityIsTrustedOnlyWhenGiven(t *testing.T) {
	g, s := NewWithT(t), httptest.NewTLSServer(strictDouble(model.OpenAI))
	defer s.Close()
	gateway, endpoint := quickGateway(nil), model.Endpoint{Name: "main", Model: "m1", Provider: model.OpenAI, URL: s.URL + "/v1", APIKey: testKey}
	g.Expect(errorOf(open(gateway, endpoint).Complete(t.Context(), question("a")))).To(failWith(review.ModelUnavailable, "CA bundle"))
	endpoint.CABundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
	g.Expect(open(gateway, endpoint).Complete(t.Context(), question("a"))).Error().NotTo(HaveOccurred())
}
