package profile_test

import (
	"strings"
	"testing"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/cli/manifest"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
)

const oneModel = "models: [{name: main, provider: OpenAI, model: m}]"

// specOf reads a profile's spec, with the defaults of its CRD.
func specOf(t *testing.T, fields string) *v1alpha1.ReviewProfileSpec {
	t.Helper()
	document, err := manifest.Find([]byte("{apiVersion: assay.dev/v1alpha1, kind: ReviewProfile, metadata: {name: p}, spec: {" + fields + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	spec, err := document.Complete()
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func settingsOf(t *testing.T, spec *v1alpha1.ReviewProfileSpec) review.Settings {
	t.Helper()
	settings, _, err := profile.Resolve(spec)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestOneModelIsACompleteProfile(t *testing.T) {
	s := settingsOf(t, specOf(t, oneModel))
	if s.Budget != 500_000 || s.Parallelism != 8 || s.Verifier.Name != "main" || s.Isolated != nil || s.Deep || !s.History || s.Knowledge {
		t.Errorf("got %+v", s)
	}
}

func TestARunMayAskForIsolatedReviewers(t *testing.T) {
	spec := specOf(t, oneModel)
	s := settingsOf(t, profile.ForRun(spec, &v1alpha1.ReviewRunSpec{Mode: "Isolated"}))
	if len(s.Isolated) != 2 || s.Isolated[0].Focus == s.Isolated[1].Focus || spec.Reviewers.Mode != "Single" {
		t.Errorf("got %+v", s.Isolated)
	}
}

func TestSlicesFitTheSmallestWindow(t *testing.T) {
	s := settingsOf(t, specOf(t, `models: [{name: a, provider: OpenAI, model: m}, {name: b, provider: OpenAI, model: m, contextTokens: 8000}],
		reviewers: {mode: Isolated, isolated: [{name: one}, {name: two, model: b}]}`))
	if s.SliceTokens != 3500 {
		t.Errorf("got %d", s.SliceTokens)
	}
}

func TestAPresetFillsInWhatIsUnset(t *testing.T) {
	p := settingsOf(t, specOf(t, "linters: [{name: tflint, image: mirror.example.com/tflint}]")).Programs[0]
	if p.Image != "mirror.example.com/tflint" || p.Command[0] != "tflint" || !p.Covers("infra/main.tf") || p.Covers("main.go") {
		t.Errorf("got %+v", p)
	}
}

func TestTheRevisionFollowsWhatShapesAnAnswer(t *testing.T) {
	plain := settingsOf(t, specOf(t, oneModel)).Revision
	for fields, differs := range map[string]bool{
		oneModel + ", budget: {tokensPerRun: 5}, gates: {publish: true}": false,
		oneModel + ", verifier: {model: main}":                           true,
		oneModel + ", instructions: Be brief.":                           true,
		oneModel + ", reviewers: {depth: Deep}":                          true,
		"models: [{name: main, provider: OpenAI, model: other}]":         true,
	} {
		if got := settingsOf(t, specOf(t, fields)).Revision; (got != plain) != differs || got != settingsOf(t, specOf(t, fields)).Revision {
			t.Errorf("%s: want it to differ: %t", fields, differs)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for fields, want := range map[string]string{
		oneModel + ", reviewers: {isolated: [{name: a}, {name: b}]}":                                                   "isolated[1]: it would only repeat",
		oneModel + ", reviewers: {isolated: [{name: a}, {name: b, model: c}]}":                                         `no entry in models is named "c"`,
		"models: [{name: main, provider: OpenAI, model: m, contextTokens: 4096, maxOutputTokens: 4000}]":               "leave no room",
		"models: [{name: main, provider: OpenAI, model: m, caBundle: text}]":                                           "no PEM certificate",
		"linters: [{name: mine, format: SARIF}]":                                                                       "linter mine: it needs a command",
		"linters: [{name: mine, command: [mine]}]":                                                                     "needs the format",
		"agents: [{name: secrets, command: [mine]}]":                                                                   `"secrets" is taken`,
		"agents: [{name: mine, command: [mine], paths: ['[']}]":                                                        "is not a glob",
		"evidence: {toolSteps: 0}, lanes: {knowledge: [{name: wiki, url: 'https://wiki.example.com', tools: [find]}]}": "raise spec.evidence.toolSteps",
	} {
		if _, _, err := profile.Resolve(specOf(t, fields)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}
