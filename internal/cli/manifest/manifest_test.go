package manifest

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"assay.dev/assay/api/v1alpha1"
)

const sample = `apiVersion: assay.dev/v1alpha1
kind: ReviewProfile
metadata: {name: default}
spec:
  instructions: |
    Mind the money.
  models:
  - {name: main, provider: OpenAI, model: gpt-5, secretRef: {name: openai}}
  evidence: {toolSteps: 0}
  gates:
`

func read(text string) (*v1alpha1.ReviewProfileSpec, error) {
	profile, err := Find([]byte(text))
	if err != nil {
		return nil, err
	}
	return profile.Complete()
}

func TestDefaultsFillOnlyWhatIsUnset(t *testing.T) {
	g := NewWithT(t)
	got, err := read(sample)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(got.Budget.TokensPerRun).To(BeEquivalentTo(500_000))
	g.Expect(got.Models[0].Concurrency).To(BeEquivalentTo(16))
	g.Expect(got.Jobs.Timeout.Duration).To(Equal(20 * time.Minute))
	g.Expect(got.Gates.Spend.UntrustedAuthors).To(HaveValue(BeTrue()))
	g.Expect(got.Evidence.ToolSteps).To(HaveValue(BeZero()))
}

func TestAProfileReadsTheSameHoweverItIsSaved(t *testing.T) {
	want, _ := read(sample)
	for name, text := range map[string]string{
		"CRLF and a BOM":      "\ufeff---\r\n" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"among other kinds":   "# comment\n---\nkind: Secret\nstringData: {apiKey: x}\n---\n- list\n---\n" + sample + "---\n",
		"among other names":   "kind: ReviewProfile\nmetadata: {name: cheap}\n---\n" + sample,
		"without apiVersion":  strings.SplitN(sample, "\n", 2)[1],
		"as kubectl saves it": strings.Replace(sample, "name: default", `name: default, creationTimestamp: "2026-01-01T00:00:00Z"`, 1) + "status: {observedGeneration: 1}\n",
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(read(text)).To(Equal(want)) })
	}
}

func TestPodResourcesAreAccepted(t *testing.T) {
	g := NewWithT(t)
	got, err := read(sample + "  jobs: {resources: {limits: {cpu: 2, memory: 1Gi}}}\n")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(got.Jobs.Resources.Limits.Memory().String()).To(Equal("1Gi"))
}

func TestAFaultIsNamedWithItsPath(t *testing.T) {
	const head, entry = "kind: ReviewProfile\n", "name: a, provider: OpenAI, model: m"
	for text, want := range map[string]string{
		"":                                                               `no document has "kind: ReviewProfile"`,
		head + "---\n" + head:                                            "there are 2 ReviewProfiles",
		head + "apiVersion: v1":                                          "apiVersion: must be assay.dev/v1alpha1",
		"a: b\n---\n" + head + "\tx:":                                    "line 4",
		head + "spec: {}\nspec: {}":                                      `line 3: key "spec" already set`,
		head + "Spec: {}":                                                "Spec: unknown field; did you mean spec?",
		head + "metadata: {nmae: a}":                                     `unknown field "metadata.nmae"`,
		head + "spec: []":                                                "spec: must be of type object",
		head + "spec: {timeout: 1d}":                                     "spec.timeout: must be a duration of at least 1s",
		head + "spec: {timeout: 5ms}":                                    "spec.timeout: must be a duration of at least 1s",
		head + "spec: {advisories: {}}":                                  "spec.advisories: set either api or database",
		head + "spec: {models: [null]}":                                  "spec.models[0]: must be of type object",
		head + "spec: {budget: {tokens: 1}}":                             "spec.budget.tokens: unknown field; the fields here are perNamespace, tokensPerDay",
		head + "spec: {budget: {tokensPerRun: 0}}":                       "spec.budget.tokensPerRun: should be greater than or equal to 1",
		head + "spec: {slices: {parallelism: many}}":                     "spec.slices.parallelism: must be of type",
		head + "spec: {verifier: {model: b}}":                            "verifier.model must be the name of an entry",
		head + "spec: {evidence: {required: [rules, rules]}}":            "spec.evidence.required[1]: repeats rules",
		head + "spec: {models: [{name: a, provider: OpenAI}]}":           "spec.models[0].model: is required",
		head + "spec: {models: [{name: a, provider: openai, model: m}]}": "spec.models[0].provider: should be one of [OpenAI Anthropic]",
		head + "spec: {models: [{" + entry + ", URL: x}]}":               "spec.models[0].URL: unknown field; did you mean url?",
		head + "spec: {models: [{" + entry + ", url: 'localhost:1'}]}":   "spec.models[0].url: must be an http or https URL",
		head + "spec: {models: [{" + entry + ", fallback: a}]}":          "a fallback must be the name of another entry",
		head + "spec: {models: [{" + entry + ", fallback: b}]}":          "a fallback must be the name of another entry",
		head + "spec: {models: [{" + entry + "}, {" + entry + "}]}":      `spec.models[1]: repeats name "a"`,
	} {
		t.Run(want, func(t *testing.T) {
			_, err := read(text)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
		})
	}
}

func TestEveryRuleOfTheDefinitionHasAnEffect(t *testing.T) {
	g := NewWithT(t)
	found := 0
	var visit func(schema spec.Schema)
	visit = func(schema spec.Schema) {
		for _, r := range rulesOf(&schema) {
			g.Expect(r.effect()).NotTo(BeNil(), "write this rule's effect in rules.go: %s", r.Rule)
			found++
		}
		for _, field := range schema.Properties {
			visit(field)
		}
		if schema.Items != nil {
			visit(*schema.Items.Schema)
		}
	}
	visit(*profileSchema())
	g.Expect(found).To(BeNumerically(">", len(objectRules)))
}

func FuzzAnyFileGivesAProfileOrAnError(f *testing.F) {
	f.Add(sample)
	f.Add("kind: ReviewProfile\nspec: {models: [{name: a, provider: OpenAI, model: m, fallback: b}], verifier: {model: a}, timeout: 1h}")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := read(text); err == nil && got.Timeout == nil {
			t.Fatal("the profile lacks its defaults")
		}
	})
}
