package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
	"assay.dev/assay/test/fakemodel"
)

func TestAUsageErrorNamesItsCauseAndDoesNoWork(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("README.md", "A cart.\n")
	withCredentials := strings.Replace(l.url, "//", "//me:hunter2@", 1)
	for cause, o := range map[string]outcome{
		`unknown command "reveiw"`:       l.run("reveiw"),
		`unknown command "lint"`:         l.run("rules", "lint"),
		"--base is required":             l.run("review"),
		"unknown flag: --bsae":           l.check("--bsae", "main"),
		"at most 1 arg":                  l.check("a", "b"),
		"must be text, json, markdown":   l.check("-o", "yaml"),
		"Production, Prototype or PoC":   l.check("--rigor", "strict"),
		`invalid argument "lots"`:        l.check("--budget", "lots"),
		"--budget: ":                     l.check("--budget", "0"),
		"must be openai/NAME":            l.check("--model", "gpt-5"),
		"there is no model to reach":     l.check("--model-url", l.url),
		"--model-url is empty":           l.review("--model-url", ""),
		"http or https URL":              l.review("--model-url", strings.TrimPrefix(l.url, "http://")),
		"without credentials":            l.review("--model-url", withCredentials),
		"OPENAI_API_KEY is not set, and": l.check("--model", "openai/gpt-5"),
		"ANTHROPIC_API_KEY is not set":   l.check("--model", "anthropic/claude"),
		"absent.yaml":                    l.check("--profile", "absent.yaml"),
		"spec.Budget: unknown field":     l.check("--profile", l.profile("Budget: {}")),
		"spec.models[0].caBundle":        l.check("--profile", l.profile(l.models("caBundle: nonsense"))),
		"it stands in for the secretRef": l.check("--profile", l.profile(l.models("secretRef: {name: key}"))),
		`the model "m" has no secretRef`: l.check("--profile", l.profile("models: [{name: m, provider: OpenAI, model: gpt-5}]")),
	} {
		l.expectStatus(o, 2)
		l.Expect(o.stderr).To(And(ContainSubstring(cause), Not(ContainSubstring("hunter2"))))
		l.Expect(o.stdout).To(BeEmpty())
	}
	l.Expect(l.model.Requests()).To(BeEmpty())
}

func TestAChangeThatCannotBePreparedStillGetsAReport(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	elsewhere := t.TempDir()
	for cause, o := range map[string]outcome{
		"mian":    l.check("--base", "mian"),
		"faeture": l.check("--head", "faeture"),
		"absent":  l.check("absent"),
		elsewhere: l.check(elsewhere),
	} {
		l.expectStatus(o, 1)
		l.Expect(o.stderr).To(ContainSubstring(cause))
		l.Expect(o.Failure).To(HaveField("Message", ContainSubstring(cause)))
		l.Expect(o.Verdict).To(BeEmpty())
	}
}

func TestAModelThatCannotAnswerFailsTheRunButNotTheChecks(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{APIKey: "right", Models: []string{"fake"}})
	l.commit("db/migrations/002_drop.sql", "DROP TABLE carts;\n")
	hangUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangUp.Close()
	outcomes := map[review.Reason]outcome{review.ModelKeyRefused: l.review()}
	l.env = append(l.env, "OPENAI_API_KEY=right")
	outcomes[review.ModelNotFound] = l.review("--model", "openai/faek")
	outcomes[review.ModelUnavailable] = l.review("--model-url", hangUp.URL)
	for reason, o := range outcomes {
		l.expectStatus(o, 1)
		l.Expect(o.Failure.Reason).To(Equal(reason))
		l.Expect(o.stderr).To(ContainSubstring(o.Failure.Message))
		l.Expect(o.Findings).To(ConsistOf(HaveField("Trigger", review.TriggerMigration)))
	}
}

func TestAProfilesModelGetsAKeyOnlyWithASecretRef(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{APIKey: "right"})
	l.env = append(l.env, "OPENAI_API_KEY=right\r\n")
	l.commit("README.md", "A cart.\n")
	l.expectStatus(l.check("--profile", l.profile(l.models(""))), 1)
	l.expectStatus(l.check("--profile", l.profile(l.models("")), "--model", "openai/other"), 1)
	l.expectStatus(l.check("--profile", l.profile(l.models("secretRef: {name: key}"))), 0)
}

func TestFlagsOverrideOnlyTheirPartOfAProfile(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("README.md", "A cart.\n")
	l.expectStatus(l.check("--profile", l.profile(l.models("temperature: '0.5'")+"\n  instructions: Mind the money."), "--model", "openai/other"), 0)
	l.Expect(l.model.Requests()).To(ConsistOf(And(
		HaveField("Model", "other"), HaveField("Prompt", ContainSubstring("Mind the money.")), HaveField("Body", ContainSubstring(`"temperature":0.5`)))))
}

func TestRulesCheck(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.expectStatus(l.run("rules", "check"), 1)

	l.repo.Write(rules.FileName, "rigor: PoC\n")
	fromBelow := l.command("rules", "check")
	fromBelow.Dir = filepath.Join(l.repo.Dir, "cart")
	l.Expect(fromBelow.CombinedOutput()).To(ContainSubstring("is valid"))

	broken := l.file("# Ours.\nrigor: Sloppy\n")
	o := l.run("rules", "check", broken)
	l.expectStatus(o, 1)
	l.Expect(o.stderr).To(HavePrefix(broken + ":2: rigor"))
}

func TestSchemaAndVersion(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.Expect(l.run("rules", "schema").stdout).To(MatchJSON(rules.Schema))
	l.Expect(l.run("version").stdout).To(HavePrefix("assay "))
	l.Expect(os.ReadDir(l.cache)).To(BeEmpty())
}
