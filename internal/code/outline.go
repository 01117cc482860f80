// Package code finds the declarations of a source file and the calls in it. It
// uses go/parser for Go, tree-sitter where there is a grammar, and indentation
// for other languages. It is safe for concurrent use.
package code

import (
	"strings"

	"assay.dev/assay/internal/review"
)

const (
	// maxNesting bounds how deep declarations nest, and so the length of their names.
	maxNesting = 8
	// maxName is the longest name, in bytes, that is taken for one.
	maxName       = 200
	maxErrorLines = 20
	maxCalls      = 50_000
	// maxSignatureLines keeps a signature short enough to show.
	maxSignatureLines = 12
)

// Outline is what one file declares and calls.
type Outline struct {
	// Declarations are in source order, each before those inside it.
	Declarations []Declaration
	Calls        []Call
	// ErrorLines are the first lines that a real grammar could not parse.
	ErrorLines []int
	// Approximate is true if the outline comes from indentation, not from a grammar.
	Approximate bool
}

// Kind says what a Declaration declares.
type Kind int

// The kinds.
const (
	// Function is also a method, a constructor or a macro.
	Function Kind = iota + 1
	Type
	// Value is a variable or a constant of several lines.
	Value
	// Block has a name that nothing calls: a test case, or an impl in Rust.
	Block
)

// Declaration is a named span. Its Name is qualified with dots, as in Server.Start.
type Declaration struct {
	review.Declaration
	Kind Kind
	// Short is the name that callers use, which for a constructor is its type's.
	Short string
	// Owner is the short name of the type that a method belongs to.
	Owner string
	// SignatureStart is the line of the name, and SignatureEnd the last before the body.
	SignatureStart, SignatureEnd int
	// Parameters tells overloads apart. Only tree-sitter counts them.
	Parameters int
	// Local is true if no other file can call it.
	Local bool
}

// Call is a call of a function or the construction of a type.
type Call struct {
	Name string
	// Qualifier is what stands before the dot: the receiver's type where that is
	// plain, else the word itself, else Expression. It is empty for a bare call.
	Qualifier string
	// Package is, in Go, the import path of the function or of the receiver's type.
	Package string
	// Line is that of the name, and End that of the last argument.
	Line, End int
	// Arguments is 0 in an approximate outline.
	Arguments int
}

// Expression is the Qualifier of a call on something that has no name.
const Expression = "()"

// Parse outlines a file. The outline of one that is not source code is empty.
func Parse(path, text string) Outline {
	text = strings.TrimPrefix(text, "\uFEFF")
	language := languageOf(path)
	if language == nil && strings.HasPrefix(text, "#!") {
		language = shell
	}
	switch {
	case language == nil || text == "":
		return Outline{}
	case language.family == Go:
		return parseGo(text)
	case language.grammar != nil:
		if outline, ok := language.grammar.parse(text); ok {
			return outline
		}
	}
	return parseByIndentation(text, language.comment)
}

// Spans returns the declarations as a review.Version holds them.
func (o Outline) Spans() []review.Declaration {
	var spans []review.Declaration
	for _, d := range o.Declarations {
		spans = append(spans, d.Declaration)
	}
	return spans
}

// Innermost gives, for each line number up to lines, the index of the innermost
// span around it, or -1. It answers for a whole file in linear time.
func Innermost(spans []review.Declaration, lines int) []int {
	index := make([]int, lines+1)
	for n := range index {
		index[n] = -1
	}
	for i, span := range spans {
		for n := span.Start; n <= min(span.End, lines); n++ {
			index[n] = i
		}
	}
	return index
}

var constructors = setOf("__init__ constructor initialize __construct init")

// declare names a declaration within its parent, which is nil at the top level.
// The name may be qualified already, as that of a C++ method outside its class is.
func declare(name string, kind Kind, parent *Declaration) Declaration {
	d := Declaration{Kind: kind, Short: name}
	d.Name = name
	if parent != nil {
		d.Name = parent.Name + "." + name
		d.Owner = parent.Short
		d.Local = parent.Local || parent.Kind == Function
	}
	if kind != Block && strings.Contains(name, ".") {
		d.Owner, d.Short = SplitName(name)
	}
	switch {
	case kind != Function || parent != nil && parent.Kind == Function:
		d.Owner = ""
	case d.Owner != "" && (d.Short == d.Owner || constructors[d.Short]):
		d.Short, d.Owner = d.Owner, ""
	}
	return d
}

// SplitName returns the last two parts of a qualified name.
func SplitName(name string) (owner, short string) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return "", name
	}
	return name[strings.LastIndexByte(name[:dot], '.')+1 : dot], name[dot+1:]
}

// place sets the lines, and keeps them in order whatever a broken file suggests.
func (d *Declaration) place(start, name, signatureEnd, end int) {
	d.Start, d.End = start, max(start, end)
	d.SignatureStart = min(max(start, name), d.End)
	d.SignatureEnd = min(max(d.SignatureStart, signatureEnd), d.SignatureStart+maxSignatureLines-1, d.End)
}

func (o *Outline) addCall(call Call) {
	if len(o.Calls) < maxCalls {
		o.Calls = append(o.Calls, call)
	}
}

func (o *Outline) addError(line int) {
	if n := len(o.ErrorLines); n == 0 || n < maxErrorLines && o.ErrorLines[n-1] < line {
		o.ErrorLines = append(o.ErrorLines, line)
	}
}
