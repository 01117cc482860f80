package fakemodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Azure's limits on a strict schema, which are tighter than OpenAI's.
const (
	maxSchemaDepth      = 5
	maxSchemaProperties = 100
)

// schema has the keywords that every strict server accepts.
type schema struct {
	Type                 any                `json:"type"`
	Description          string             `json:"description"`
	Enum                 []any              `json:"enum"`
	Properties           map[string]*schema `json:"properties"`
	Required             []string           `json:"required"`
	AdditionalProperties *bool              `json:"additionalProperties"`
	Items                *schema            `json:"items"`
	AnyOf                []*schema          `json:"anyOf"`
}

func checkSchema(definition json.RawMessage, strict bool) error {
	decoder := json.NewDecoder(bytes.NewReader(definition))
	if strict {
		decoder.DisallowUnknownFields()
	}
	var root schema
	if err := decoder.Decode(&root); err != nil {
		return err
	}
	if root.Type != "object" {
		return errors.New("the root must be an object")
	}
	if !strict {
		return nil
	}
	return root.checkStrict(1, new(int))
}

func (s *schema) checkStrict(depth int, properties *int) error {
	if s == nil || s.Type == nil && s.AnyOf == nil {
		return errors.New("every schema must have a 'type'")
	}
	*properties += len(s.Properties)
	names := slices.Sorted(maps.Keys(s.Properties))
	switch {
	case s.is("object") && (s.AdditionalProperties == nil || *s.AdditionalProperties):
		return errors.New("'additionalProperties' must be supplied and false")
	case !slices.Equal(names, slices.Sorted(slices.Values(s.Required))):
		return fmt.Errorf("'required' must list every property: %v", names)
	case s.is("object") && depth > maxSchemaDepth, *properties > maxSchemaProperties:
		return fmt.Errorf("a schema may have %d levels and %d properties", maxSchemaDepth, maxSchemaProperties)
	}
	children := slices.AppendSeq(slices.Clone(s.AnyOf), maps.Values(s.Properties))
	if s.is("array") {
		children = append(children, s.Items)
	}
	for _, child := range children {
		if err := child.checkStrict(depth+1, properties); err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) is(kind string) bool {
	union, _ := s.Type.([]any)
	return s.Type == kind || slices.Contains(union, any(kind))
}
