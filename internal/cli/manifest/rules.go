package manifest

import (
	"regexp"
	"slices"
	"time"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

// A CEL interpreter would slow every start for the sake of a few rules, so their
// effects are written here in Go. Patterns, bounds and messages still come from
// the definition, and a test fails on any rule that has no effect here.

type rule struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

var textRule = regexp.MustCompile(`^self\.matches\('([^']*)'\)(?: && duration\(self\) >= duration\('(\w+)'\))?$`)

var objectRules = map[string]func(self any) bool{
	"!has(self.verifier) || has(self.models) && self.models.exists(m, m.name == self.verifier.model)": func(self any) bool {
		verifier, set := self.(Object)["verifier"].(Object)
		return !set || hasEntry(self.(Object)["models"], verifier["model"])
	},
	"self.all(m, !has(m.fallback) || m.fallback != m.name && self.exists(o, o.name == m.fallback))": func(self any) bool {
		return !slices.ContainsFunc(self.([]any), func(m any) bool {
			fallback := m.(Object)["fallback"]
			return fallback != nil && (fallback == m.(Object)["name"] || !hasEntry(self, fallback))
		})
	},
	"has(self.api) != has(self.database)": func(self any) bool {
		return (self.(Object)["api"] == nil) != (self.(Object)["database"] == nil)
	},
}

func hasEntry(list, name any) bool {
	entries, _ := list.([]any)
	return slices.ContainsFunc(entries, func(entry any) bool { return entry.(Object)["name"] == name })
}

// effect returns what the rule demands of a value, or nil for an unknown rule.
func (r rule) effect() func(self any) bool {
	clauses := textRule.FindStringSubmatch(r.Rule)
	if clauses == nil {
		return objectRules[r.Rule]
	}
	return func(self any) bool {
		matches := regexp.MustCompile(clauses[1]).MatchString(self.(string))
		least, err := time.ParseDuration(clauses[2])
		if err != nil {
			return matches
		}
		duration, err := time.ParseDuration(self.(string))
		return matches && err == nil && duration >= least
	}
}

func rulesOf(schema *spec.Schema) (rules []rule) {
	_ = schema.Extensions.GetObject("x-kubernetes-validations", &rules) // generated, so well formed
	return rules
}

func brokenRules(schema *spec.Schema, path string, value any) (problems []string) {
	for _, r := range rulesOf(schema) {
		if holds := r.effect(); holds != nil && !holds(value) {
			problems = append(problems, path+": "+r.Message)
		}
	}
	return problems
}
