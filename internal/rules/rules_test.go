package rules

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"assay.dev/assay/internal/review"
)

// documented returns the example in the manual, which uses every field.
func documented(tb testing.TB) string {
	tb.Helper()
	manual, err := os.ReadFile("../../docs/rules.md")
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	_, rest, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	return example
}

func TestTheDocumentedExampleHoweverItIsSaved(t *testing.T) {
	example := documented(t)
	for _, text := range []string{example, "\ufeff" + strings.ReplaceAll(example, "\n", "\r\n"), "---\n" + example + "---\n"} {
		g := NewWithT(t)
		r, err := Parse([]byte(text))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(r.Rigor()).To(Equal(review.Prototype))
		g.Expect(r.Language()).To(Equal("German"))
		g.Expect(r.Excluded("web/a.snap")).To(BeTrue())
		g.Expect(r.InstructionsFor("api/a.go")).To(HaveLen(2))
		g.Expect(r.InstructionsFor("cmd/a.go")).To(HaveLen(1))
		g.Expect(r.Denied("a.go")).To(ConsistOf(HaveField("Name", "no-print")))
		g.Expect(r.Denied("a_test.go")).To(BeEmpty())
		g.Expect(r.Required("a.go")).To(ConsistOf(HaveField("Action", Advise)))
		g.Expect(r.SchemasFor("deploy/a.yaml")).To(ConsistOf("schemas/service.json"))
		g.Expect(r.SecretOptions().Patterns).To(ConsistOf(HaveField("Name", "acme-token")))
		g.Expect(r.SecretOptions().AllowValues).To(HaveLen(1))
		g.Expect(r.SecretOptions().AllowPath("test/certs/a.pem")).To(BeTrue())
		g.Expect(r.Sensitive("ledger/a.go")).To(ConsistOf(review.TriggerMoney))
		g.Expect(r.Exempt(review.TriggerMoney, "demo/a.go")).To(BeTrue())
		g.Expect(r.Exempt(review.TriggerAuth, "demo/a.go")).To(BeFalse())
	}
}

func TestAFileWithoutRulesGivesTheDefaults(t *testing.T) {
	for _, text := range []string{"", "\ufeff", "# none yet\n", "---\n", "exclude:\n  # - vendor/\n"} {
		NewWithT(t).Expect(Parse([]byte(text))).To(Equal(&Rules{}), text)
	}
}

func TestPathPatterns(t *testing.T) {
	for _, c := range []struct{ patterns, in, out string }{
		{`vendor/`, "vendor/a.go x/vendor/b/c.go", "vendor vendors/a.go"},
		{`vendor`, "vendor x/vendor/a.go", "vendor.go"},
		{`/vendor/, ./gen`, "vendor/a.go gen/a.go", "x/vendor/a.go x/gen/a.go"},
		{`"*.snap"`, "a.snap x/.y/a.snap", "a.snapshot"},
		{`"docs/**/*.{md,txt}"`, "docs/a.md docs/x/a.txt", "x/docs/a.md docs/a.go"},
		{`gen/, "!gen/keep.go"`, "gen/a.go", "gen/keep.go a.go"},
		{`"**"`, "a x/y", FileName},
	} {
		g := NewWithT(t)
		r, err := Parse([]byte("exclude: [" + c.patterns + "]"))
		g.Expect(err).NotTo(HaveOccurred())
		for path := range strings.FieldsSeq(c.in + " " + c.out) {
			g.Expect(r.Excluded(path)).To(Equal(strings.Contains(" "+c.in+" ", " "+path+" ")), "%s on %s", c.patterns, path)
		}
	}
}

func TestEachProblemNamesItsLineAndField(t *testing.T) {
	for text, want := range map[string]string{
		"Exclude: [a]":                               `:1: Exclude: unknown field; did you mean "exclude"?`,
		"secrets:\n  whitelist: []":                  `:2: secrets.whitelist: unknown field; use one of: allow, patterns`,
		"\nrigor: poc":                               `:2: rigor: cannot be poc; did you mean "PoC"?`,
		"version: 2":                                 `:1: version: cannot be 2; use one of: 1`,
		"exclude: vendor/":                           `:1: exclude: must be a list`,
		"exclude:\n- a\n- '[b'":                      `:3: exclude[1]: has a [`,
		"exclude:\n- ../a":                           `:2: exclude[0]: must be a pattern inside the repository`,
		"exclude:\n- src\\gen":                       `:2: exclude[0]: separate directories with /`,
		"exclude:\n- !keep.go":                       `:2: exclude[0]: put quotes`,
		"exclude:\n- *.snap":                         `:2: not valid YAML`,
		"exclude: []\nexclude: []":                   `:2: exclude: is already set on line 1`,
		"deny:\n- name: a":                           `:2: deny[0].pattern: is required`,
		"deny:\n- name: a\n  pattern: #x":            `:3: deny[0].pattern: must not be empty`,
		"deny:\n- name: a\n  pattern: a(?=b)":        `:3: deny[0].pattern: error parsing regexp`,
		"deny:\n- name: A b\n  pattern: a":           `:2: deny[0].name: must be at most 64 lower-case letters`,
		"schemas:\n- {paths: [a], schema: 'h://a'}":  `:2: schemas[0].schema: must be the path of a file`,
		"triggers:\n- trigger: ReviewRules":          `:2: triggers[0].trigger: cannot be ReviewRules`,
		"rigor: PoC\n---\nlanguage: de":              `:2: a second document`,
		"- a":                                        `:1: must be a mapping`,
		"\"\\e[2J\": 1":                              `:1: "\x1b[2J": unknown field`,
		"language: " + strings.Repeat("a", MaxBytes): `:1: the file is larger than 256 KiB`,
	} {
		_, err := Parse([]byte(text))
		NewWithT(t).Expect(err).To(MatchError(HavePrefix(FileName + want)))
	}
}

func TestAllProblemsAreReported(t *testing.T) {
	_, err := Parse([]byte("rigor: x\ndeny:\n- nam: a\n  pattern: (\n"))
	NewWithT(t).Expect(err).To(HaveExactElements(
		HaveField("Field", "rigor"), HaveField("Field", "deny[0].nam"), HaveField("Field", "deny[0].name"), HaveField("Field", "deny[0].pattern")))
}

func TestAliasesCannotMultiplyAFile(t *testing.T) {
	entry := "- &e {name: a, pattern: a, paths: [" + strings.Repeat("a,", 500) + "]}\n"
	_, err := Parse([]byte("deny:\n" + entry + strings.Repeat("- *e\n", 99)))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("more than 50000 values")))
}

func TestThePublishedSchemaAgreesWithParse(t *testing.T) {
	g := NewWithT(t)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema))
	g.Expect(err).NotTo(HaveOccurred())
	compiler := jsonschema.NewCompiler()
	g.Expect(compiler.AddResource("rules.json", document)).To(Succeed())
	published, err := compiler.Compile("rules.json")
	g.Expect(err).NotTo(HaveOccurred())

	example := documented(t)
	texts := []string{example, "rigor: poc", "version: '1'", "exclude: a", "deny: [{name: a}]", "deny: [{name: A, pattern: a}]"}
	for name := range rootSchema().Properties {
		g.Expect(example).To(ContainSubstring(name + ":"))
		texts = append(texts, strings.Replace(example, name+":", name+"x:", 1))
	}
	for _, text := range texts {
		var value any
		g.Expect(yaml.Unmarshal([]byte(text), &value)).To(Succeed())
		_, err := Parse([]byte(text))
		g.Expect(published.Validate(value) == nil).To(Equal(err == nil), text)
	}
	g.Expect(fmt.Sprint(rootSchema().Properties["rigor"].Enum)).To(Equal(fmt.Sprint(review.Rigors)))
	g.Expect(fmt.Sprint(rootSchema().Properties["triggers"].Items.Properties["trigger"].Enum)).To(Equal(fmt.Sprint(review.ModelTriggers)))
}

func FuzzParse(f *testing.F) {
	f.Add(documented(f))
	f.Add("deny: [&a {name: a, pattern: b, paths: ['!c']}, *a]")
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		r, err := Parse([]byte(text))
		if err != nil {
			problems, _ := errors.AsType[Problems](err)
			g.Expect(problems).To(HaveEach(HaveField("Line", BeNumerically(">", 0))))
			return
		}
		g.Expect(r.Excluded(FileName)).To(BeFalse())
		for _, p := range append(r.Denied("a/b.go"), r.Required("a/b.go")...) {
			g.Expect(p.Pattern.Regexp).NotTo(BeNil())
		}
	})
}
