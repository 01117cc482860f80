package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	textlanguage "golang.org/x/text/language"
	"golang.org/x/text/message"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// baseScheme is that of the URLs under which schemas see the files of the base.
const baseScheme = "base"

// checkSchemas holds changed files to the JSON Schemas that the rules name.
func checkSchemas(ctx context.Context, change *Change) (result, error) {
	var r result
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(baseLoader(func(path string) ([]byte, error) { return change.ReadBase(ctx, path) }))
	var faults []error
	unusable := map[string]bool{}
	for i := range change.Files {
		f := &change.Files[i]
		for _, name := range change.Rules.SchemasFor(f.Path) {
			if !f.hasHeadText() || unusable[name] {
				continue
			}
			schema, err := compiler.Compile((&url.URL{Scheme: baseScheme, Path: "/" + name}).String())
			if err != nil {
				unusable[name] = true
				faults = append(faults, fmt.Errorf("the schema %s, which %s names, cannot be used; fix it on the base branch: %w", name, rules.FileName, err))
				continue
			}
			r.findings = append(r.findings, schemaFindings(f, name, schema)...)
		}
	}
	return r, errors.Join(faults...)
}

// baseLoader gives schemas the files of the base, and nothing else: no network and no disk.
type baseLoader func(path string) ([]byte, error)

func (read baseLoader) Load(location string) (any, error) {
	address, err := url.Parse(location)
	if err != nil || address.Scheme != baseScheme {
		return nil, errors.New("only files of the repository are read, so commit a copy and refer to it by a relative path")
	}
	data, err := read(strings.TrimPrefix(address.Path, "/"))
	if err != nil {
		return nil, err
	}
	documents, err := dataDocuments(address.Path, strings.TrimPrefix(string(data), "\ufeff"))
	if err != nil || len(documents) != 1 {
		return nil, errors.New("it is not one document of JSON or YAML")
	}
	return documents[0].value, nil
}

// violation is one way in which a document breaks a schema.
type violation struct {
	line int
	// field and keyword say where and which part of the schema; message may quote the value.
	field, keyword, message string
}

// schemaFindings reports the violations that the file did not already have.
func schemaFindings(f *File, name string, schema *jsonschema.Schema) []review.Finding {
	finding := review.Finding{Severity: review.Critical, Category: review.Correctness, Blocking: true}
	now, err := violations(f.Path, f.RawHead, schema)
	if err != nil {
		finding.Anchor, finding.Rule = f.At(review.Head, 0, 0), name
		finding.Severity, finding.Blocking = review.Warning, false
		finding.Title, finding.Body = "The file could not be checked against "+name, "It cannot be read as JSON, YAML or TOML. If it is a template, narrow the schema's paths."
		return []review.Finding{finding}
	}
	old := map[string]int{}
	if f.RawBase != "" {
		before, _ := violations(f.basePath(), f.RawBase, schema) // what did not parse excuses nothing
		for _, v := range before {
			old[v.identity()]++
		}
	}
	var findings []review.Finding
	for _, v := range now {
		if old[v.identity()]--; old[v.identity()] >= 0 || len(findings) == maxBreaches {
			continue
		}
		// A validator quotes and shortens values, after which a secret is not recognised as one.
		if len(f.HeadSecrets) > 0 && slices.Contains([]string{"pattern", "format"}, v.keyword) {
			v.message = "the value does not match its " + v.keyword
		}
		finding.Anchor, finding.Rule = f.At(review.Head, v.line, v.line), name+"#"+v.keyword
		finding.Title, finding.Body = fmt.Sprintf("%s breaks the schema %s", v.field, name), "The validator says: "+v.message+"."
		findings = append(findings, finding)
	}
	return findings
}

// identity leaves out list indexes, which shift when an entry is added above.
func (v violation) identity() string {
	steps := slices.DeleteFunc(strings.Split(v.field, "/"), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
	return strings.Join(append(steps, v.message), "/")
}

func violations(name, text string, schema *jsonschema.Schema) ([]violation, error) {
	documents, err := dataDocuments(name, text)
	var all []violation
	for _, document := range documents {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document.value)); ok {
			all = append(all, document.explain(invalid)...)
		}
	}
	slices.SortFunc(all, func(a, b violation) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.field, b.field), cmp.Compare(a.message, b.message))
	})
	return all, err
}

var english = message.NewPrinter(textlanguage.English)

// explain gives the innermost causes. It stops at a choice, whose branches each fail for their own reasons.
func (d dataDocument) explain(invalid *jsonschema.ValidationError) []violation {
	keyword := strings.Join(invalid.ErrorKind.KeywordPath(), "/")
	if len(invalid.Causes) > 0 && keyword != "anyOf" && keyword != "oneOf" {
		var all []violation
		for _, cause := range invalid.Causes {
			all = append(all, d.explain(cause)...)
		}
		return all
	}
	// The validator lists them in the order of a map.
	if unknown, ok := invalid.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(unknown.Properties)
	}
	return []violation{{
		line: d.lineOf(invalid.InstanceLocation), field: "/" + strings.Join(invalid.InstanceLocation, "/"),
		keyword: keyword, message: invalid.ErrorKind.LocalizedString(english),
	}}
}
