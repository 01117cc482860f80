package fakemodel

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

const diff = "<change-1a>\n## \"a.go\" modified\n@@\n7+x := y / 0\n## \"b.go\" added\n@@\n1+package b\n</change-1a>\n"

// ask sends a sound request about the prompt, but for the JSON members in changes.
func ask(ctx context.Context, s *Server, prompt, changes string) *httptest.ResponseRecorder {
	body := map[string]any{"model": "m", "messages": []message{{Role: "user", Content: prompt}}}
	var changed map[string]any
	if err := json.Unmarshal([]byte("{"+changes+"}"), &changed); err != nil {
		panic(err)
	}
	maps.Copy(body, changed)
	text, _ := json.Marshal(body) // it came from JSON
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/chat/completions", strings.NewReader(string(text)))
	response := httptest.NewRecorder()
	s.ServeHTTP(response, request)
	return response
}

func field(response *httptest.ResponseRecorder, path string) string {
	return gjson.Get(response.Body.String(), path).String()
}

func answerField(response *httptest.ResponseRecorder, path string) string {
	return gjson.Get(field(response, "choices.0.message.content"), path).String()
}

func strict(schema string) string {
	return `"response_format":{"type":"json_schema","json_schema":{"name":"n","strict":true,"schema":` + schema + `}}`
}

func objectOf(schema string) string {
	return `{"type":"object","properties":{"a":` + schema + `},"required":["a"],"additionalProperties":false}`
}

func TestWhatOpenAIRefusesIsRefused(t *testing.T) {
	const call = `{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"f","arguments":"{}"}}]}`
	const result, user = `{"role":"tool","tool_call_id":"1","content":"r"}`, `{"role":"user","content":"u"}`
	deep := `{"type":"string"}`
	for range maxSchemaDepth + 1 {
		deep = objectOf(deep)
	}
	for changes, want := range map[string]string{
		`"model":""`:     "must provide a model",
		`"top_k":1`:      "unknown field",
		`"max_tokens":0`: "at least 1",
		`"max_tokens":1,"max_completion_tokens":1`: "at the same time",
		`"temperature":2.5`:                        "between 0 and 2",
		`"tool_choice":"none"`:                     "only allowed when",
		`"tools":[]`:                               "empty array",
		`"tools":[{"type":"function","function":{"name":"a b"}}]`: "type or name",
		`"messages":[]`: "must not be empty",
		`"messages":[{"role":"model","content":"x"}]`:             "Invalid role",
		`"messages":[{"role":"user"}]`:                            "got null",
		`"messages":[` + result + `]`:                             "must answer",
		`"messages":[` + call + `,` + user + `]`:                  "did not have response",
		`"messages":[` + call + `]`:                               "did not have response",
		`"messages":[` + call + `,` + result + `,` + result + `]`: "must answer",
		`"response_format":{"type":"json_schema"}`:                "type or name",
		strict(`{"type":"array"}`):                                "root must be an object",
		strict(objectOf(`{"type":"object"}`)):                     "additionalProperties",
		strict(objectOf(`{"enum":["x"]}`)):                        "must have a 'type'",
		strict(objectOf(`{"type":"array"}`)):                      "must have a 'type'",
		strict(objectOf(`{"type":"string","maxLength":9}`)):       "maxLength",
		strict(deep): "5 levels",
		strict(`{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}`): "every property",
	} {
		g, response := NewWithT(t), ask(t.Context(), New(Config{}), diff, changes)
		g.Expect(response.Code).To(Equal(http.StatusBadRequest), changes)
		g.Expect(field(response, "error.message")).To(ContainSubstring(want), changes)
	}
	sound := strict(objectOf(`{"type":["string","null"]}`)) + `,"messages":[` + user + `,` + call + `,` + result + `]`
	NewWithT(t).Expect(ask(t.Context(), New(Config{}), diff, sound).Code).To(Equal(http.StatusOK))
}

func TestAConfigNarrowsWhatIsAccepted(t *testing.T) {
	for code, config := range map[string]Config{
		"invalid_api_key":         {APIKey: "k"},
		"model_not_found":         {Models: []string{"other"}},
		"unsupported_parameter":   {Unsupported: []string{"max_tokens"}},
		"context_length_exceeded": {ContextTokens: 100},
	} {
		g, s := NewWithT(t), New(config)
		g.Expect(field(ask(t.Context(), s, diff, `"max_tokens":99`), "error.code")).To(Equal(code))
		g.Expect(s.Requests()).To(ConsistOf(HaveField("Refused", Not(BeEmpty()))))
	}
}

func TestUnscriptedItFindsNothingAndAgrees(t *testing.T) {
	g, s := NewWithT(t), New(Config{})
	g.Expect(answerField(ask(t.Context(), s, diff, ""), "[files,findings]")).To(Equal(`[["a.go","b.go"],[]]`))
	g.Expect(answerField(ask(t.Context(), s, "<claim-1a>\n{}\n</claim-1a>\n"+diff, ""), "outcome")).To(Equal("Verified"))
	parts := "<parts-1a>\n## group\n1 \"a.go\" 9\n## group\n2 \"b.go\" 9\n</parts-1a>"
	g.Expect(answerField(ask(t.Context(), s, parts, ""), "groups")).To(Equal("[[1],[2]]"))
}

func TestAnAnswerIsCutAtTheOutputCap(t *testing.T) {
	response := ask(t.Context(), New(Config{}), diff, `"max_tokens":5`)
	NewWithT(t).Expect(field(response, "[choices.0.finish_reason,usage.completion_tokens]")).To(Equal(`["length",5]`))
}

func TestRulesApplyInOrderUntilTheyAreSpent(t *testing.T) {
	g := NewWithT(t)
	config, err := ReadScript(strings.NewReader(`{"rules":[
		{"model":"other","error":{"status":500}},
		{"times":1,"error":{"status":429,"retryAfter":"3"}},
		{"when":"/ 0","report":{"title":"Divides by zero"}}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	s := New(config)
	g.Expect(ask(t.Context(), s, diff, "")).To(And(HaveHTTPStatus(429), HaveHTTPHeaderWithValue("Retry-After", "3")))
	g.Expect(answerField(ask(t.Context(), s, diff, ""), "findings.#.[path,line,quote]")).To(Equal(`[["a.go",7,"x := y / 0"]]`))

	_, err = ReadScript(strings.NewReader(`{"rule":[]}`))
	g.Expect(err).To(MatchError(ContainSubstring(`unknown field "rule"`)))
}

func TestAHeldReplyWaitsForItsRelease(t *testing.T) {
	g, s := NewWithT(t), New(Config{Rules: []Rule{{Hold: "slow"}}})
	done := make(chan int, 1)
	go func() { done <- ask(t.Context(), s, diff, "").Code }()
	g.Eventually(s.Requests, "1m").Should(HaveLen(1))
	g.Consistently(done, "50ms").ShouldNot(Receive())
	s.Release("slow")
	g.Expect(<-done).To(Equal(http.StatusOK))
}
