package permissions

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"
)

// parseTerraform gives a configuration the shape of YAML, so that one reader serves both.
// Nothing is evaluated: an expression stands for itself.
func parseTerraform(text string) []node {
	if tooDeep(text) {
		return nil
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if diagnostics.HasErrors() || !ok {
		return nil
	}
	return []node{{terraform(text).body(body)}}
}

// tooDeep guards the parser, which recurses without a limit, and a full stack cannot be recovered from.
func tooDeep(text string) bool {
	const limit = 1000
	depth, operators := 0, 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		case '!', '-', '?':
			operators++
		case '\n':
			if depth == 0 {
				operators = 0
			}
		}
		if depth > limit || operators > 50*limit {
			return true
		}
	}
	return false
}

// terraform is the text of a file.
type terraform string

func (t terraform) body(body *hclsyntax.Body) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode, Line: body.SrcRange.Start.Line}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attribute := body.Attributes[name]
		mapping.Content = append(mapping.Content, literal(name, attribute.SrcRange.Start.Line).raw, t.value(attribute.Expr))
	}
	for _, block := range body.Blocks {
		name, content := strings.Join(append([]string{block.Type}, block.Labels...), "."), block.Body
		if block.Type == "dynamic" && len(block.Labels) == 1 && len(content.Blocks) > 0 {
			name, content = block.Labels[0], content.Blocks[0].Body
		}
		mapping.Content = append(mapping.Content, literal(name, block.TypeRange.Start.Line).raw, t.body(content))
	}
	return mapping
}

func (t terraform) value(expression hclsyntax.Expression) *yaml.Node {
	at := expression.Range()
	switch e := expression.(type) {
	case *hclsyntax.TupleConsExpr:
		return t.list(e.Exprs, at.Start.Line)
	case *hclsyntax.ObjectConsExpr:
		mapping := &yaml.Node{Kind: yaml.MappingNode, Line: at.Start.Line}
		for _, item := range e.Items {
			mapping.Content = append(mapping.Content, t.value(item.KeyExpr), t.value(item.ValueExpr))
		}
		return mapping
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "concat" {
			return t.list(e.Args, at.Start.Line)
		}
		if len(e.Args) == 1 && slices.Contains([]string{"jsonencode", "yamlencode", "toset", "tolist"}, e.Name) {
			return t.value(e.Args[0])
		}
	}
	source := string(t[at.Start.Byte:at.End.Byte])
	if strings.HasPrefix(source, "<<") {
		content := source[strings.IndexByte(source, '\n')+1 : strings.LastIndexByte(strings.TrimSpace(source), '\n')+1]
		if roots := parseYAML(content, at.Start.Line); len(roots) > 0 {
			return roots[0].raw
		}
	}
	return literal(strings.Trim(strings.Join(strings.Fields(source), " "), `"`), at.Start.Line).raw
}

// list flattens lists within the list.
func (t terraform) list(expressions []hclsyntax.Expression, line int) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Line: line}
	for _, expression := range expressions {
		for _, item := range (node{t.value(expression)}).items() {
			list.Content = append(list.Content, item.raw)
		}
	}
	return list
}
