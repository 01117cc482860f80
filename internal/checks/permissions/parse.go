package permissions

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parserOf returns the parser for a file's name, or nil. A parser leaves out what
// it cannot read, which is for the syntax check to report.
func parserOf(name string) func(text string) []node {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".yaml", ".yml", ".json", ".template", ".tpl", ".tmpl", ".tftpl", ".gotmpl":
		return func(text string) []node { return parseYAML(withoutTemplates(text), 0) }
	case ".tf", ".tofu":
		return parseTerraform
	}
	return nil
}

// parseYAML reads each document by itself, so that a broken one hides no other. JSON is YAML too.
func parseYAML(text string, linesBefore int) []node {
	var roots []node
	for i, document := range strings.Split(text, "\n---") {
		if i > 0 {
			document = "---" + document
		}
		if trimmed := strings.TrimSpace(document); strings.HasPrefix(trimmed, "{") {
			document = strings.NewReplacer("\t", " ", `\/`, "/").Replace(document) // JSON allows these, and the parser does not
		}
		var root yaml.Node
		if yaml.Unmarshal([]byte(document), &root) == nil && len(root.Content) == 1 {
			shift(root.Content[0], linesBefore)
			roots = append(roots, node{root.Content[0]})
		}
		linesBefore += strings.Count(document, "\n") + 1
	}
	return roots
}

func shift(raw *yaml.Node, lines int) {
	raw.Line += lines
	for _, child := range raw.Content {
		shift(child, lines)
	}
}

// withoutTemplates makes YAML of a Helm template, line for line. An action on a line of its
// own goes, so every branch counts, and one within a line becomes a word.
func withoutTemplates(text string) string {
	var out []byte
	onlySpace := true // so far on this line
	for {
		before, rest, found := strings.Cut(text, "{{")
		action, after, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return string(out) + text
		}
		out = append(out, before...)
		newline := strings.LastIndexByte(before, '\n')
		onlySpace = (onlySpace || newline >= 0) && strings.TrimSpace(before[newline+1:]) == ""
		switch {
		case strings.HasSuffix(before, "$"): // a workflow's own expression
			out = append(out, "{{"+action+"}}"...)
		case onlySpace && !strings.HasPrefix(after, ":") || strings.Contains(action, "nindent"):
			out = append(out, strings.Repeat("\n", strings.Count(action, "\n"))...)
		default:
			out = append(out, placeholder(action)+strings.Repeat("\n", strings.Count(action, "\n"))...)
		}
		text = after
	}
}

func placeholder(action string) string {
	action, _, _ = strings.Cut(action, "|")
	words := strings.FieldsFunc(action, func(r rune) bool { return !strings.ContainsRune("._", r) && (r|0x20 < 'a' || r|0x20 > 'z') })
	return "(" + strings.Trim(strings.Join(words, " "), ". ") + ")"
}
