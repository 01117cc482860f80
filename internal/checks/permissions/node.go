package permissions

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// node is a value in YAML, JSON or Terraform. The zero value is an absent one, and every method works on it.
type node struct{ raw *yaml.Node }

func wrap(raw *yaml.Node) node {
	if raw.Kind == yaml.AliasNode {
		raw = raw.Alias
	}
	return node{raw}
}

func (n node) is(kind yaml.Kind) bool { return n.raw != nil && n.raw.Kind == kind }

func (n node) present() bool { return n.raw != nil && n.raw.Tag != "!!null" }

func (n node) line() int {
	if n.raw == nil {
		return 0
	}
	return n.raw.Line
}

// maxRendered bounds the pieces of a value that text writes out, since aliases can repeat without end.
const maxRendered = 50

// text is a scalar's value. For anything else, such as CloudFormation's Fn::Join, it is the scalars within.
func (n node) text() string {
	if n.raw == nil || n.is(yaml.ScalarNode) {
		if !n.present() {
			return ""
		}
		return n.raw.Value
	}
	var pieces []string
	queue := []*yaml.Node{n.raw}
	for i := 0; i < len(queue); i++ {
		next := wrap(queue[i]).raw
		if next.Kind == yaml.ScalarNode {
			pieces = append(pieces, next.Value)
		}
		queue = append(queue, next.Content[:min(len(next.Content), maxRendered-len(queue))]...)
	}
	return strings.Join(pieces, " ")
}

func (n node) isTrue() bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(n.scalar()))
}

func (n node) isFalse() bool {
	return slices.Contains([]string{"false", "no", "off"}, strings.ToLower(n.scalar()))
}

func (n node) scalar() string {
	if !n.is(yaml.ScalarNode) {
		return ""
	}
	return n.text()
}

// items returns a list's items. A value by itself counts as a list of one.
func (n node) items() []node {
	if !n.present() {
		return nil
	}
	if !n.is(yaml.SequenceNode) || !strings.HasPrefix(n.raw.ShortTag(), "!!") {
		return []node{n}
	}
	items := make([]node, len(n.raw.Content))
	for i, raw := range n.raw.Content {
		items[i] = wrap(raw)
	}
	return items
}

func (n node) texts() []string {
	var texts []string
	for _, item := range n.items() {
		texts = append(texts, item.text())
	}
	return texts
}

// maxMerged bounds the mappings that one mapping takes in with <<.
const maxMerged = 20

// fields yields a mapping's keys and values, and then those that it merges in.
func (n node) fields() iter.Seq2[node, node] {
	return func(yield func(node, node) bool) {
		queue := []node{n}
		for i := 0; i < len(queue) && i < maxMerged; i++ {
			if !queue[i].is(yaml.MappingNode) {
				continue
			}
			for pair := range slices.Chunk(queue[i].raw.Content, 2) {
				if pair[0].Value == "<<" {
					queue = append(queue, wrap(pair[1]).items()...)
				} else if !yield(wrap(pair[0]), wrap(pair[1])) {
					return
				}
			}
		}
	}
}

// get follows a path of keys.
func (n node) get(keys ...string) node {
	if len(keys) == 0 {
		return n
	}
	for key, value := range n.fields() {
		if key.scalar() == keys[0] {
			return value.get(keys[1:]...)
		}
	}
	return node{}
}

// all returns the items under any of the keys, which may repeat, as Terraform's blocks do.
func (n node) all(keys ...string) []node {
	var found []node
	for key, value := range n.fields() {
		if slices.Contains(keys, key.scalar()) {
			found = append(found, value.items()...)
		}
	}
	return found
}

// maxDepth is deeper than any real manifest.
const maxDepth = 40

// walk visits every mapping where it is written, with the keys and names that lead to it.
func (n node) walk(path []string, visit func(path []string, mapping node)) {
	if n.raw == nil || len(path) > maxDepth {
		return
	}
	if n.is(yaml.MappingNode) {
		visit(path, n)
	}
	for i, raw := range n.raw.Content {
		switch child := (node{raw}); {
		case len(raw.Content) == 0:
		case n.is(yaml.SequenceNode):
			child.walk(append(path, child.get("name").scalar()), visit)
		case i%2 == 1:
			child.walk(append(path, n.raw.Content[i-1].Value), visit)
		}
	}
}

// literal makes a node for a value that a file implies.
func literal(text string, line int) node {
	return node{&yaml.Node{Kind: yaml.ScalarNode, Value: text, Line: line}}
}

// orLiteral stands in for an empty list.
func orLiteral(list []node, text string) []node {
	if len(list) == 0 {
		return []node{literal(text, 0)}
	}
	return list
}
