package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kubejson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/config/crd"
)

var profileSchema = sync.OnceValue(func() *spec.Schema { return schemaOf(crd.ReviewProfile) })

func schemaOf(embedded []byte) *spec.Schema {
	var definition struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema *spec.Schema }
			}
		}
	}
	if err := yaml.Unmarshal(embedded, &definition); err != nil {
		panic(fmt.Sprintf("an embedded definition is broken: %v", err))
	}
	return definition.Spec.Versions[0].Schema.OpenAPIV3Schema
}

// Complete fills in the profile's defaults and returns its spec. Its error has a
// line for each problem, which starts with the field's path.
func (p Profile) Complete() (*v1alpha1.ReviewProfileSpec, error) {
	if err := complete(profileSchema(), p); err != nil {
		return nil, err
	}
	return p.decode()
}

func complete(schema *spec.Schema, object Object) error {
	problems := walk(schema, "", object, fillIn)
	for _, err := range validate.NewSchemaValidator(schema, nil, "", strfmt.Default).Validate(object).Errors {
		problems = append(problems, strings.Replace(err.Error(), " in body ", ": ", 1))
	}
	if len(problems) == 0 {
		// Rules may take the types for granted.
		problems = slices.Concat(walk(schema, "", object, brokenRules), walk(schema, "", object, duplicates))
	}
	if len(problems) > 0 {
		slices.Sort(problems)
		return errors.New(strings.Join(slices.Compact(problems), "\n  "))
	}
	return nil
}

// decode is strict for the sake of metadata, whose fields the schema leaves open.
func (p Profile) decode() (*v1alpha1.ReviewProfileSpec, error) {
	data, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	var profile v1alpha1.ReviewProfile
	unknown, err := kubejson.UnmarshalStrict(data, &profile)
	return &profile.Spec, errors.Join(append(unknown, err)...)
}

// visitor returns the problems of one value.
type visitor func(schema *spec.Schema, path string, value any) []string

// walk visits a value, and then each part of it that the schema describes.
func walk(schema *spec.Schema, path string, value any, visit visitor) []string {
	problems := visit(schema, path, value)
	switch value := value.(type) {
	case Object:
		for name, field := range schema.Properties {
			if part, set := value[name]; set {
				problems = append(problems, walk(&field, child(path, name), part, visit)...)
			}
		}
	case []any:
		for i := 0; schema.Items != nil && i < len(value); i++ {
			problems = append(problems, walk(schema.Items.Schema, fmt.Sprintf("%s[%d]", path, i), value[i], visit)...)
		}
	}
	return problems
}

func child(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// fillIn gives an object its defaults and names its unknown fields. A null field is unset.
func fillIn(schema *spec.Schema, path string, value any) (problems []string) {
	object, ok := value.(Object)
	if !ok || len(schema.Properties) == 0 {
		return nil
	}
	for name := range object {
		if _, known := schema.Properties[name]; !known {
			problems = append(problems, child(path, name)+": unknown field; "+suggest(schema, name))
		}
	}
	for name, field := range schema.Properties {
		if object[name] == nil {
			object[name] = runtime.DeepCopyJSONValue(field.Default)
		}
		if object[name] == nil {
			delete(object, name)
		}
	}
	return problems
}

func suggest(schema *spec.Schema, unknown string) string {
	names := slices.Sorted(maps.Keys(schema.Properties))
	for _, name := range names {
		if strings.EqualFold(name, strings.NewReplacer("_", "", "-", "").Replace(unknown)) {
			return "did you mean " + name + "?"
		}
	}
	return "the fields here are " + strings.Join(names, ", ")
}

// duplicates holds a set or a keyed list to its promise.
func duplicates(schema *spec.Schema, path string, value any) (problems []string) {
	if listType, _ := schema.Extensions.GetString("x-kubernetes-list-type"); listType != "set" && listType != "map" {
		return nil
	}
	keys, _ := schema.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
	seen := map[string]bool{}
	for i, item := range value.([]any) {
		identity := fmt.Sprint(item)
		if len(keys) > 0 {
			identity = ""
			for _, key := range keys {
				identity += fmt.Sprintf("%s %q", key, item.(Object)[key])
			}
		}
		if seen[identity] {
			problems = append(problems, fmt.Sprintf("%s[%d]: repeats %s", path, i, identity))
		}
		seen[identity] = true
	}
	return problems
}
