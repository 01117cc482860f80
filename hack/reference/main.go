// Command reference writes a page for each kind, from its generated definition and its
// sample. `make generate` runs it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

const folder = "docs/reference"

type definition struct {
	Spec struct {
		Names struct {
			Kind, Singular string
			ShortNames     []string
		}
		Versions []struct {
			Schema struct{ OpenAPIV3Schema field }
		}
	}
}

type field struct {
	Type, Description string
	Properties        map[string]field
	Items             *field
	Required, Enum    []string
	Default           any
	Minimum, Maximum  *json.Number
	MaxItems          int
}

// foreign are the fields whose types Kubernetes documents.
var foreign = []string{"conditions", "resources", "tolerations"}

func main() {
	paths, _ := filepath.Glob("config/crd/bases/*.yaml") // the pattern is valid
	for _, path := range paths {
		if err := writePage(path); err != nil {
			log.Fatal(err)
		}
	}
}

func writePage(path string) error {
	var d definition
	data, err := os.ReadFile(path)
	if err := errors.Join(err, yaml.Unmarshal(data, &d), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	names, root := d.Spec.Names, d.Spec.Versions[0].Schema.OpenAPIV3Schema
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from api/v1alpha1 by `make generate`. -->\n\n# %s\n\n%s Its short name is `%s`.\n", names.Kind, prose(root.Description), names.ShortNames[0])
	if sample, err := os.ReadFile("config/samples/" + names.Singular + ".yaml"); err == nil {
		fmt.Fprintf(&page, "\n```yaml\n%s```\n", sample)
	}
	for _, section := range []string{"spec", "status"} {
		fmt.Fprintf(&page, "\n## %s\n\n| Field | Type | Meaning |\n|---|---|---|\n", section)
		writeRows(&page, "", root.Properties[section])
	}
	return os.WriteFile(filepath.Join(folder, names.Singular+".md"), []byte(page.String()), 0o644)
}

func writeRows(page *strings.Builder, prefix string, object field) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		f := object.Properties[name]
		meaning := prose(strings.Replace(f.Description, name+" ", "`"+name+"` ", 1))
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", prefix, name, strings.Join(f.facts(slices.Contains(object.Required, name)), ", "), meaning)
		switch {
		case slices.Contains(foreign, name):
		case f.Items != nil:
			writeRows(page, prefix+name+"[].", *f.Items)
		default:
			writeRows(page, prefix+name+".", f)
		}
	}
}

func (f *field) facts(required bool) []string {
	facts := []string{f.Type}
	switch {
	case f.Enum != nil:
		facts[0] = "`" + strings.Join(f.Enum, "` or `") + "`"
	case f.Items != nil:
		facts[0] = "list of " + f.Items.facts(false)[0]
	}
	if required {
		facts = append(facts, "required")
	}
	if f.MaxItems > 0 {
		facts = append(facts, fmt.Sprint("at most ", f.MaxItems))
	}
	if f.Minimum != nil && f.Maximum != nil {
		facts = append(facts, fmt.Sprint(*f.Minimum, " to ", *f.Maximum))
	}
	if usual, _ := json.Marshal(f.Default); f.Default != nil && f.Type != "object" { // it came from JSON
		facts = append(facts, "default `"+strings.Trim(string(usual), `"`)+"`")
	}
	return facts
}

var escaper = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

func prose(text string) string { return escaper.Replace(strings.Join(strings.Fields(text), " ")) }
