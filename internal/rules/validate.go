package rules

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"

	"assay.dev/assay/internal/review"
)

// Schema is the JSON Schema of the file. Parse is driven by it.
//
//go:embed schema.json
var Schema []byte

// maxValues bounds what aliases may multiply a file into.
const maxValues = 50_000

// schema has the keywords that schema.json uses. Walking it beside the YAML, in place
// of a general validator, is what gives each problem a line and a hint.
type schema struct {
	Ref                                string             `json:"$ref"`
	Defs                               map[string]*schema `json:"$defs"`
	Properties                         map[string]*schema
	Items                              *schema
	Type, Description, Pattern, Format string
	Required                           []string
	Enum                               []any
	MinLength, MaxLength, MaxItems     int
}

var rootSchema = sync.OnceValue(func() *schema {
	root := new(schema)
	if err := json.Unmarshal(Schema, root); err != nil {
		panic(fmt.Sprintf("the embedded schema is not JSON: %v", err))
	}
	return root
})

var formats = map[string]func(value string) error{
	"path-pattern": func(value string) error { return new(pathPattern).UnmarshalText([]byte(value)) },
	"re2": func(value string) error {
		if _, err := regexp.Compile(value); err != nil {
			return fmt.Errorf("%w (the syntax is RE2, which has no look-around and no back-reference)", err)
		}
		return nil
	},
	"repository-file": func(value string) error {
		if !fs.ValidPath(fromRoot(value)) {
			return errors.New("must be the path of a file in this repository; nothing is fetched")
		}
		return nil
	},
}

type validator struct {
	problems Problems
	values   int
}

func validate(root *yaml.Node) Problems {
	v := new(validator)
	v.value(root, rootSchema(), "")
	if v.values > maxValues {
		return Problems{{Line: 1, Message: fmt.Sprintf("the file holds more than %d values; shorten it", maxValues)}}
	}
	return v.problems
}

func (v *validator) report(node *yaml.Node, field, format string, args ...any) {
	v.problems = append(v.problems, Problem{Line: node.Line, Field: field, Message: fmt.Sprintf(format, args...)})
}

func (v *validator) value(node *yaml.Node, s *schema, field string) {
	if v.values++; v.values > maxValues {
		return
	}
	if node.Alias != nil {
		node = node.Alias
	}
	if s.Ref != "" {
		s = rootSchema().Defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
	}
	switch {
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		v.report(node, field, "put quotes around a value that starts with !")
	case s.Type == "object":
		v.object(node, s, field)
	case s.Type == "array":
		v.array(node, s, field)
	default:
		if problem := scalarProblem(node, s); problem != "" {
			v.report(node, field, "%s", problem)
		}
	}
}

func (v *validator) object(node *yaml.Node, s *schema, field string) {
	names := slices.Sorted(maps.Keys(s.Properties))
	if node.Kind != yaml.MappingNode {
		v.report(node, field, "must be a mapping, with the fields %s", strings.Join(names, ", "))
		return
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		inner := strings.TrimPrefix(field+"."+printable(key.Value), ".")
		switch property := s.Properties[key.Value]; {
		case property == nil:
			v.report(key, inner, "unknown field; %s", hint(key.Value, names))
		case seen[key.Value] != 0:
			v.report(key, inner, "is already set on line %d; merge the two", seen[key.Value])
		// A section whose entries are all commented out is no mistake.
		case !empty(value) || slices.Contains(s.Required, key.Value):
			v.value(value, property, inner)
		}
		seen[key.Value] = key.Line
	}
	for _, name := range s.Required {
		if seen[name] == 0 {
			v.report(node, strings.TrimPrefix(field+"."+name, "."), "is required")
		}
	}
}

func (v *validator) array(node *yaml.Node, s *schema, field string) {
	switch {
	case node.Kind != yaml.SequenceNode:
		v.report(node, field, `must be a list; start each entry with "- "`)
	case len(node.Content) > s.MaxItems:
		v.report(node, field, "has more than %d entries", s.MaxItems)
	default:
		for i, item := range node.Content {
			v.value(item, s.Items, fmt.Sprintf("%s[%d]", field, i))
		}
	}
}

func scalarProblem(node *yaml.Node, s *schema) string {
	allowed := make([]string, len(s.Enum))
	for i, value := range s.Enum {
		allowed[i] = fmt.Sprint(value)
	}
	switch length := utf8.RuneCountInString(node.Value); {
	case node.Kind != yaml.ScalarNode:
		return "must be one value; put quotes around text that has brackets, braces or a colon"
	case empty(node) || length < s.MinLength:
		return "must not be empty; put quotes around a value that starts with #"
	case len(allowed) > 0 && !slices.Contains(allowed, node.Value):
		return fmt.Sprintf("cannot be %s; %s", printable(node.Value), hint(node.Value, allowed))
	case s.Type == "integer" && node.ShortTag() != "!!int":
		return "must be a number, without quotes"
	case s.MaxLength > 0 && length > s.MaxLength:
		return fmt.Sprintf("is longer than %d characters", s.MaxLength)
	case s.Pattern != "" && !regexp.MustCompile(s.Pattern).MatchString(node.Value):
		return "must be at most 64 " + s.Description
	case s.Format != "":
		if err := formats[s.Format](node.Value); err != nil {
			return escaped(err.Error())
		}
	}
	return ""
}

func empty(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// hint names what a mistyped word may have meant, or else all that is allowed.
func hint(word string, allowed []string) string {
	word = strings.ToLower(review.Clip(word, 64))
	for _, name := range allowed {
		if len(name) > 2 && levenshtein.Distance(word, strings.ToLower(name), nil) <= 2 {
			return fmt.Sprintf("did you mean %q?", name)
		}
	}
	return "use one of: " + strings.Join(allowed, ", ")
}

// printable keeps a user's word short, and to one line of plain text.
func printable(word string) string { return escaped(review.Clip(word, 64)) }

func escaped(text string) string {
	if strings.ContainsFunc(text, func(char rune) bool { return !strconv.IsPrint(char) }) {
		return strconv.Quote(text)
	}
	return text
}
