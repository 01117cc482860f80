package code

import (
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

const (
	// maxGrammarBytes is the largest file that a grammar reads. A syntax tree takes
	// tens of times the size of its source.
	maxGrammarBytes = 1 << 20
	chunkBytes      = 1 << 10
	// maxRereads bounds how often the lexer may go over a file. Crafted input makes
	// it look far ahead from every token, and counting reads stops that the same
	// way on any machine.
	maxRereads = 16
	// parseTimeout stops error recovery that runs away without reading. Real code
	// takes a small part of it.
	parseTimeout = 3 * time.Second
)

// grammar is a tree-sitter grammar and what its nodes mean. Walking the tree by
// this table needs no queries, which take long to compile.
type grammar struct {
	load  func() unsafe.Pointer
	nodes []nodes
	// private is a modifier that, like "private" itself, hides a name from other files.
	private string
	// bareCalls is true if a call needs no parentheses.
	bareCalls bool

	once     sync.Once
	language *sitter.Language
	byKind   []*nodes
	// tokens marks the kinds that are punctuation or keywords.
	tokens []bool
	fields map[string]uint16
}

// nodes describes kinds of node that declare something or, if declares is 0, call it.
type nodes struct {
	kinds    string
	declares Kind
	// name is the field that holds the name. If empty, the first child does.
	name string
	// value is the field of an assignment, which declares a function if it holds one.
	value string
	// needsBody tells a definition from a mere mention, as of a struct in C.
	needsBody bool
}

func (g *grammar) prepare() {
	g.language = sitter.NewLanguage(g.load())
	g.byKind = make([]*nodes, g.language.NodeKindCount())
	for i := range g.nodes {
		for kind := range strings.FieldsSeq(g.nodes[i].kinds) {
			// Languages that share a table lack some of each other's kinds.
			if id := g.language.IdForNodeKind(kind, true); id != 0 {
				g.byKind[id] = &g.nodes[i]
			}
		}
	}
	g.tokens = make([]bool, len(g.byKind))
	for id := range g.tokens {
		g.tokens[id] = !g.language.NodeKindIsNamed(uint16(id))
	}
	g.fields = map[string]uint16{}
	for id := uint16(1); uint32(id) <= g.language.FieldCount(); id++ {
		g.fields[g.language.FieldNameForId(id)] = id
	}
}

// parse reports false if the file is past the bounds.
func (g *grammar) parse(text string) (Outline, bool) {
	if len(text) > maxGrammarBytes {
		return Outline{}, false
	}
	g.once.Do(g.prepare)
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(g.language); err != nil {
		return Outline{}, false
	}
	//nolint:staticcheck // Its successor, the progress callback, leaks a handle on each parse.
	parser.SetTimeoutMicros(uint64(parseTimeout.Microseconds()))

	source, reads := []byte(text), maxRereads*(len(text)/chunkBytes+4)
	tree := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		if offset >= len(source) {
			return nil
		}
		if reads--; reads < 0 {
			return nil
		}
		return source[offset:min(offset+chunkBytes, len(source))]
	}, nil, nil)
	if tree == nil {
		return Outline{}, false
	}
	defer tree.Close()
	if reads < 0 {
		return Outline{}, false
	}
	w := walker{grammar: g, text: text}
	w.walk(tree.RootNode())
	return w.outline, true
}

// field returns a node's child by the name of its field, or nil.
func (g *grammar) field(node *sitter.Node, name string) *sitter.Node {
	if id := g.fields[name]; id != 0 {
		return node.ChildByFieldId(id)
	}
	return nil
}
