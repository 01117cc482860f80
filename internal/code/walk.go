package code

import (
	"cmp"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"assay.dev/assay/internal/review"
)

// declarator is the field in which C nests a name inside pointers and parameters.
const declarator = "declarator"

var (
	functionValues = setOf("arrow_function function_expression generator_function")
	testBlocks     = setOf("describe context it test")
)

// walker turns a syntax tree into an outline.
type walker struct {
	*grammar
	text    string
	outline Outline
	// open holds the declarations around the current node, outermost first.
	open []scope
}

type scope struct{ index, depth int }

// walk does not recurse, since the input decides how deep the tree is.
func (w *walker) walk(root *sitter.Node) {
	cursor := root.Walk()
	defer cursor.Close()
	broken := root.HasError()
	for depth := 0; ; {
		for len(w.open) > 0 && w.open[len(w.open)-1].depth >= depth {
			w.open = w.open[:len(w.open)-1]
		}
		if w.enter(cursor.Node(), depth, broken) && cursor.GotoFirstChild() {
			depth++
			continue
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return
			}
			depth--
		}
	}
}

// enter reads a node, and reports whether its children may matter. Every step in
// the tree is a call into C, so it pays to leave out plain expressions.
func (w *walker) enter(node *sitter.Node, depth int, broken bool) bool {
	broken = broken && node.HasError()
	if broken && (node.IsError() || node.IsMissing()) {
		w.outline.addError(firstLine(node))
	}
	kind := int(node.KindId())
	if kind >= len(w.byKind) {
		return true
	}
	if w.byKind[kind] != nil {
		w.visit(node, w.byKind[kind], depth)
	}
	if w.tokens[kind] {
		return false
	}
	if broken || w.bareCalls || depth == 0 {
		return true
	}
	text := w.source(node)
	return len(text) > maxName || len(text) > 1 && strings.ContainsAny(text[1:], "({<=!\n")
}

func (w *walker) visit(node *sitter.Node, rule *nodes, depth int) {
	read := w.declaration
	if rule.declares == 0 {
		read = w.call
	}
	if d, ok := read(node, rule); ok && len(w.open) < maxNesting {
		w.open = append(w.open, scope{len(w.outline.Declarations), depth})
		w.outline.Declarations = append(w.outline.Declarations, d)
	}
}

func (w *walker) parent() *Declaration {
	if len(w.open) == 0 {
		return nil
	}
	return &w.outline.Declarations[w.open[len(w.open)-1].index]
}

// call records a call. It also returns a declaration if the call opens a test case.
func (w *walker) call(node *sitter.Node, rule *nodes) (Declaration, bool) {
	name := w.field(node, rule.name)
	if rule.name == "" {
		name = node.NamedChild(0)
	}
	if name == nil {
		return Declaration{}, false
	}
	call, ok := callBefore(w.text[:name.EndByte()])
	if !ok {
		return Declaration{}, false
	}
	call.Line = lastLine(name)
	call.End = call.Line
	arguments := w.field(node, "arguments")
	if arguments != nil {
		call.End, call.Arguments = lastLine(arguments), int(arguments.NamedChildCount())
	}
	if parent := w.parent(); parent != nil && selves[call.Qualifier] {
		call.Qualifier = cmp.Or(parent.Owner, parent.Short)
	}
	w.outline.addCall(call)

	if !testBlocks[call.Name] || call.Qualifier != "" || call.Arguments == 0 || lastLine(node) == call.Line {
		return Declaration{}, false
	}
	title := w.source(arguments.NamedChild(0))
	if len(title) > maxName || strings.Contains(title, "\n") {
		return Declaration{}, false
	}
	const maxTitle = 48
	d := declare(call.Name+"("+review.Clip(title, maxTitle)+")", Block, w.parent())
	d.Local = true
	d.place(firstLine(node), call.Line, call.Line, lastLine(node))
	return d, true
}

func (w *walker) declaration(node *sitter.Node, rule *nodes) (Declaration, bool) {
	kind, function := w.classify(node, rule)
	if kind == 0 {
		return Declaration{}, false
	}
	name, parameters := w.field(node, rule.name), w.field(function, "parameters")
	if rule.name == declarator {
		if name, parameters = w.unwrap(name); kind == Function && parameters == nil {
			return Declaration{}, false
		}
	}
	if name == nil {
		return Declaration{}, false
	}
	plain, parent := plainName(w.source(name)), w.parent()
	// A typedef often repeats the name of its struct.
	if plain == "" || kind == Type && parent != nil && parent.Short == plain {
		return Declaration{}, false
	}
	d := declare(plain, kind, parent)
	for modifier := range Words(w.text[max(node.StartByte(), name.StartByte()-min(name.StartByte(), maxName)):name.StartByte()]) {
		d.Local = d.Local || modifier == "private" || modifier == w.private
	}
	signatureEnd := firstLine(name)
	if parameters != nil {
		signatureEnd, d.Parameters = lastLine(parameters), int(parameters.NamedChildCount())
	}
	if result := w.field(function, "return_type"); result != nil {
		signatureEnd = lastLine(result)
	}
	d.place(firstLine(node), firstLine(name), signatureEnd, lastLine(node))
	return d, true
}

// classify says what a node declares, if anything, and which node has its parameters.
func (w *walker) classify(node *sitter.Node, rule *nodes) (Kind, *sitter.Node) {
	if rule.needsBody && w.field(node, "body") == nil {
		return 0, nil
	}
	if rule.value == "" {
		// In a function, "Lock guard(mutex);" is a variable, though it reads as a prototype.
		if parent := w.parent(); rule.name == declarator && parent != nil && parent.Kind == Function && w.field(node, "body") == nil {
			return 0, nil
		}
		return rule.declares, node
	}
	switch value := w.field(node, rule.value); {
	case value == nil:
	case functionValues[value.Kind()]:
		return Function, value
	case rule.declares == Value && len(w.open) == 0 && lastLine(node) > firstLine(node):
		return Value, node
	}
	return 0, nil
}

// unwrap finds the name in a C declarator, and its parameters if it is a function's.
func (w *walker) unwrap(node *sitter.Node) (name, parameters *sitter.Node) {
	for node != nil {
		name = node
		if list := w.field(node, "parameters"); list != nil {
			parameters = list
		}
		if node = w.field(name, declarator); node == nil && name.Kind() == "reference_declarator" {
			node = name.NamedChild(0)
		}
	}
	return name, parameters
}

func (w *walker) source(node *sitter.Node) string {
	return w.text[node.StartByte():node.EndByte()]
}

func firstLine(node *sitter.Node) int { return int(node.StartPosition().Row) + 1 }

// lastLine does not count the line after a node that ends with its line break.
func lastLine(node *sitter.Node) int {
	end := node.EndPosition()
	if end.Column == 0 && end.Row > 0 {
		return int(end.Row)
	}
	return int(end.Row) + 1
}
