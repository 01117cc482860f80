package checks

import (
	"testing"

	. "github.com/onsi/gomega"
)

const schemaRules = "schemas: [{paths: [deploy/], schema: ./schemas/service.json}]"

func TestFilesMeetTheSchemasOfTheBase(t *testing.T) {
	schemas := map[string]string{
		"schemas/service.json": "\ufeff" + `{"properties": {"since": {"type": "string"}, "ports": {"items": {"$ref": "port.yaml"}}}}`,
		"schemas/port.yaml":    "type: integer",
	}
	for _, c := range []struct {
		file oneFile
		want string
	}{
		{oneFile{path: "deploy/a.yaml", head: "since: 2020-01-02\n80: x\nports: [1]\n---\n"}, ""},
		{oneFile{path: "deploy/a.yaml", head: "ports: []\n---\nports:\n- 1\n- x\n"}, "blocks:5"},
		{oneFile{path: "deploy/a.json", head: "{\n\t// why\n\t\"since\": 1,\n}"}, "blocks:3"},
		{oneFile{path: "deploy/a.toml", head: "since = 1"}, "blocks:0"},
		{oneFile{path: "deploy/a.yaml", base: "ports: [x]", head: "ports: [1, x]"}, ""},
		{oneFile{path: "deploy/a.yaml", base: "ports: [x]", head: "ports: [x]\nsince: 1"}, "blocks:2"},
		{oneFile{path: "deploy/a.yaml", head: "{{- if .a }}\n: :"}, "human:0"},
		{oneFile{path: "a.yaml", head: "since: 1"}, ""},
	} {
		c.file.rules, c.file.others = schemaRules, schemas
		NewWithT(t).Expect(c.file.outcome(t, "schema")).To(Equal(c.want), "%s: %q", c.file.path, c.file.head)
	}
}

func TestASchemaThatCannotBeUsedIsAFault(t *testing.T) {
	for schema, want := range map[string]string{
		`{"$ref": "other.json"}`:                   "does not exist",
		`{"$ref": "https://schemas.invalid/a"}`:    "only files of the repository",
		`{"$ref": "file://` + t.TempDir() + `/a"}`: "only files of the repository",
		`{"type": 1}`: "cannot be used",
	} {
		file := oneFile{path: "deploy/a.yaml", head: "a: 1", rules: schemaRules, others: map[string]string{"schemas/service.json": schema}}
		findings, sources := runSource(t, "schema", file.change(t))
		g := NewWithT(t)
		g.Expect(findings).To(BeEmpty())
		g.Expect(sources).To(ConsistOf(And(HaveField("Fault", true), HaveField("Reason", ContainSubstring(want)))))
	}
}
