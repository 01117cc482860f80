package checks

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/git"
)

func TestAFileThatDoesNotParseIsBlocked(t *testing.T) {
	for _, c := range []struct{ path, head, want string }{
		{"a.go", "package a\n\nvar x = []T{{1}} +;\n", "blocks:3"},
		{"test/a_test.go", "package a\nfunc {", "blocks:2"},
		{"package.json", "{\n// why\n\"a\": 1}", "blocks:2"},
		{"package.json", "{\"a\": 1,\n}", "blocks:2"},
		{"config.JSON", "{\"a\": 1,\n}", "blocks:2"},
		{"tsconfig.json", "{\n// why\n\"a\": 1\n\"b\": 2}", "blocks:4"},
		{"a.jsonl", "{}\n{\n", "blocks:2"},
		{"chart/values.yaml", "a: '{{ .Release.Name }}'\nb: c: d\n", "blocks:2"},
		{"a.yaml", "a: 1\n---\nb: c: d\n", "blocks:3"},
		{"a.yaml", "a:\n\tb: 1\n", "blocks:2"},
		{"action.yml", "a: ${{ inputs.a }}\nb: c: d\n", "blocks:2"},
		{"a.toml", "a = 1\nb = \n", "blocks:2"},
		{"main.tf", "a = 1\nb = = 2\n", "blocks:2"},
		{"a.sh", "echo\nif true; then\n  echo\n", "blocks:2"},
		{"a.sh", "echo\necho \"open\n", "blocks:2"},
		{"bin/run", "#!/usr/bin/env bash\ndone\n", "blocks:2"},
		{"a.js", "let a\nlet = = 1\n", "blocks:2"},
		{"a.ts", "let a: number\nfunction (\n", "blocks:2"},
		{"a.tsx", "let a\nlet b = <a style={{ color: 1 }}></b>\n", "blocks:2"},
		{"a.proto", "syntax = \"proto3\";\nmessage A { int32 a = ; }\n", "blocks:2"},
	} {
		for _, head := range []string{c.head, strings.ReplaceAll(c.head, "\n", "\r\n")} {
			NewWithT(t).Expect(oneFile{path: c.path, head: head}.outcome(t, "syntax")).To(Equal(c.want), "%s: %q", c.path, head)
		}
	}
}

func TestWhatOnlyLooksBrokenIsNotReported(t *testing.T) {
	for _, c := range []struct{ path, head string }{
		{"chart/templates/a.yaml", "{{- if .Values.a }}\na: {{ .Values.a }}\n{{- end }}\n"},
		{"salt/a.yml", "{% if a %}\na: 1\n{% endif %}\n"},
		{"helmfile.yaml", "a: 1\n{{ toYaml .Values | indent 2 }}\nb: 2\n"},
		{"application.yml", "version: @project.version@\n"},
		{"stack.yaml", "a: !Ref b\nc: !reference [.d, e]\n---\nf: !!python/name:g.h\n"},
		{"a.yaml", "%YAML 1.2\n---\na: 1\n"},
		{"a.yaml", "a: [${B}]\n"},
		{"tsconfig.build.json", "{\n// why\n\"a\": [1,],\n} // end"},
		{"tool.json", "{\n// why\n\"a\": 1}"},
		{"policy.json", "{\"a\": ${list}}"},
		{"export.json", "{}\n{}\n"},
		{"empty.json", "\n"},
		{"deep.json", strings.Repeat("[", 3<<20)},
		{"a.toml", "a = {\n  b = 1,\n}\n"},
		{"vault.hcl", "a = { b = 1 }\n\"c\" = 2\n"},
		{"pkg/testdata/a.go", "broken"},
		{"src/__fixtures__/a.ts", "= ="},
		{"tests/inputs/a.json", "{"},
		{"gen.go", "package {{ .Name }}\n"},
		{"a.go", "package a\nfunc (T) M[P any]() {}\n"},
		{"a.sh", "#!/bin/zsh\nfor a (1 2) { echo $a }\n"},
		{"a.sh", "echo ${(%):-%x}\n"},
		{"installer.sh", "tail -n +3 $0 | tar x\nexit 0\n)( data\n"},
		{"a.js", "export default () => <a>b</a>\n"},
		{"a.js", "// @flow\nfunction f(a: ?string) {}\n"},
		{"a.ts", "class A { constructor(@Inject() b: B) {} }\nlet c = <C>d\n"},
		{"a.d.ts", "export const a: number\n"},
		{"app_de.ts", "<?xml version=\"1.0\"?>\n<TS/>\n"},
	} {
		NewWithT(t).Expect(oneFile{path: c.path, head: c.head}.outcome(t, "syntax")).To(BeEmpty(), "%s: %.60q", c.path, c.head)
	}
}

func TestSyntaxIsJudgedAgainstTheBase(t *testing.T) {
	for want, o := range map[string][]oneFile{
		"blocks:1":  {{path: "a.json", base: "{}", head: "{"}, {path: "package-lock.json", head: "<<<<<<< HEAD", skipped: true}},
		"advises:1": {{path: "tests/a.json", base: "{}", head: "{"}, {path: "a.json", base: "{}", head: "{{ a }}"}},
		"":          {{path: "a.json", base: "{", head: "{\n["}, {path: "a.json", head: "{", skipped: true}},
	} {
		for _, file := range o {
			NewWithT(t).Expect(file.outcome(t, "syntax")).To(Equal(want), "%+v", file)
		}
	}
}

func TestALinkIsNotParsed(t *testing.T) {
	change := oneFile{path: "a.json", head: "../b.json"}.change(t)
	change.Files[0].HeadMode = git.ModeLink
	NewWithT(t).Expect(runSource(t, "syntax", change)).To(BeEmpty())
}

func TestTreeSitterOnlyAdvisesWhereThereIsNoParser(t *testing.T) {
	g := NewWithT(t)
	change := oneFile{path: "a.py", head: "let a"}.change(t)
	change.Files[0].SyntaxErrors = []int{1}
	g.Expect(runSource(t, "syntax", change)).To(ConsistOf(And(HaveField("Blocking", false), HaveField("Severity", BeEquivalentTo("Suggestion")))))
	change.Files[0].Path = "a.ts"
	g.Expect(runSource(t, "syntax", change)).To(BeEmpty())
}

func TestAParserDoesNotQuoteASecret(t *testing.T) {
	change := oneFile{path: "a.go", head: "package a\n\npassword = \"x\"\n"}.change(t)
	change.Files[0].Head.Lines[2] = "password = [MASKED:a]"
	NewWithT(t).Expect(runSource(t, "syntax", change)).To(ConsistOf(HaveField("Body", Not(ContainSubstring("password")))))
}
