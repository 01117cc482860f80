package code

import "strings"

// indented outlines a file without a grammar. A line that looks like a header
// opens a declaration, which lasts while the lines after it are indented further.
type indented struct {
	outline Outline
	open    []block
	// last is the number of the latest line that holds code.
	last int
}

type block struct {
	index, indent int
	// parentheses counts those that the signature has left open.
	parentheses int
}

func parseByIndentation(text, comment string) Outline {
	p := indented{outline: Outline{Approximate: true}}
	number := 0
	for line := range strings.Lines(blankOut(text, comment)) {
		number++
		// Preprocessor lines stand at the margin wherever they are.
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			p.read(number, Indent(line), trimmed)
		}
	}
	for len(p.open) > 0 {
		p.close(p.last)
	}
	return p.outline
}

// Indent counts the spaces and tabs that start a line.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (p *indented) read(number, indent int, line string) {
	p.leave(number, indent, line)
	p.last = number
	declared := p.enter(number, indent, line)
	if n := len(p.open); n > 0 && (declared != "" || p.open[n-1].parentheses > 0) {
		p.open[n-1].parentheses += strings.Count(line, "(") - strings.Count(line, ")")
		p.outline.Declarations[p.open[n-1].index].SignatureEnd = number
	}
	for i := range len(line) {
		if line[i] != '(' {
			continue
		}
		if call, ok := callBefore(line[:i]); ok && call.Name != declared && !statementWords[call.Name] {
			call.Line, call.End = number, number
			p.outline.addCall(call)
		}
	}
}

// leave closes the declarations that the line is not inside.
func (p *indented) leave(number, indent int, line string) {
	for len(p.open) > 0 {
		top := p.open[len(p.open)-1]
		switch {
		case indent > top.indent, indent == top.indent && (line[0] == '{' || line[0] == ')'):
			return
		case indent == top.indent && (line[0] == '}' || firstWord(line) == "end"):
			p.close(number)
			return
		}
		p.close(p.last)
	}
}

func (p *indented) close(end int) {
	d := &p.outline.Declarations[p.open[len(p.open)-1].index]
	d.place(d.Start, d.Start, d.SignatureEnd, end)
	p.open = p.open[:len(p.open)-1]
}

// enter opens the declaration that the line starts, and returns the name on the line.
func (p *indented) enter(number, indent int, line string) string {
	var parent *Declaration
	if len(p.open) > 0 {
		parent = &p.outline.Declarations[p.open[len(p.open)-1].index]
	}
	name, kind, sure := header(line)
	// Inside a function, a call with a trailing block has the shape of a header.
	if name == "" || len(p.open) == maxNesting || !sure && parent != nil && parent.Kind == Function {
		return ""
	}
	d := declare(name, kind, parent)
	d.Start = number
	d.Local = d.Local || firstWord(line) == "private"
	p.open = append(p.open, block{index: len(p.outline.Declarations), indent: indent})
	p.outline.Declarations = append(p.outline.Declarations, d)
	_, short := SplitName(name)
	return short
}

// blankOut overwrites comments and the insides of strings with spaces, so that
// prose is not read as code. Lines and columns stay where they are.
func blankOut(text, comment string) string {
	out := []byte(text)
	for i := 0; i < len(text); i++ {
		from, to, next := ignorable(text, i, comment)
		for j := from; j < to; j++ {
			if out[j] != '\n' {
				out[j] = ' '
			}
		}
		i = max(i, next-1)
	}
	return string(out)
}

// ignorable returns the range to blank out if a comment or a string starts at i,
// and where to read on.
func ignorable(text string, i int, comment string) (from, to, next int) {
	after := func(start int, closer string) int {
		if n := strings.Index(text[start:], closer); n >= 0 {
			return start + n + len(closer)
		}
		return len(text)
	}
	switch rest := text[i:]; {
	case isWordByte(rest[0]) || rest[0] == ' ':
		return 0, 0, 0
	// In a shell, $# and ${name#prefix} are code.
	case strings.HasPrefix(rest, comment) && (comment != "#" || i == 0 || text[i-1] <= ' '):
		next = after(i, "\n")
	case comment == "//" && strings.HasPrefix(rest, "/*"):
		next = after(i+2, "*/")
	case strings.HasPrefix(rest, `"""`):
		next = after(i+3, `"""`)
	case rest[0] == '"' || rest[0] == '\'':
		end := i + 1
		for ; end < len(text) && text[end] != rest[0] && text[end] != '\n'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		return i + 1, min(end, len(text)), end + 1
	}
	return i, next, next
}
