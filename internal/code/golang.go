package code

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// majorVersion is the part of an import path that is no part of the package's name.
var majorVersion = regexp.MustCompile(`[/.]v[0-9]+$`)

type goFile struct {
	file    *token.File
	outline Outline
	// imports maps the names of packages to their paths.
	imports map[string]string
	// variables holds the types that the current declaration spells out.
	variables map[string]Call
}

func parseGo(text string) Outline {
	files := token.NewFileSet()
	syntax, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	g := goFile{file: files.File(syntax.FileStart), imports: map[string]string{}}
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		// What the parser makes of a broken file can lack everything after the error.
		g.outline = parseByIndentation(text, "//")
		for _, problem := range problems {
			g.outline.addError(g.line(g.file.Pos(problem.Pos.Offset)))
		}
		return g.outline
	}
	for _, spec := range syntax.Imports {
		g.addImport(spec)
	}
	for _, declaration := range syntax.Decls {
		g.variables = map[string]Call{}
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			g.function(d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				g.spec(spec)
			}
		}
		ast.Inspect(declaration, g.visit)
	}
	return g.outline
}

// line ignores //line directives, which name lines of other files.
func (g *goFile) line(pos token.Pos) int { return g.file.PositionFor(pos, false).Line }

func (g *goFile) addImport(spec *ast.ImportSpec) {
	imported := strings.Trim(spec.Path.Value, "\"`")
	if spec.Name != nil {
		g.imports[spec.Name.Name] = imported
		return
	}
	g.imports[path.Base(imported)] = imported
	g.imports[strings.TrimPrefix(path.Base(majorVersion.ReplaceAllString(imported, "")), "go-")] = imported
}

func (g *goFile) add(name string, kind Kind, node ast.Node, signatureEnd token.Pos) {
	d := Declaration{Kind: kind}
	d.Name = name
	d.Owner, d.Short = SplitName(name)
	d.place(g.line(node.Pos()), 0, g.line(signatureEnd), g.line(node.End()-1))
	g.outline.Declarations = append(g.outline.Declarations, d)
}

func (g *goFile) function(d *ast.FuncDecl) {
	name := d.Name.Name
	if d.Recv.NumFields() > 0 {
		name = g.reference(d.Recv.List[0].Type).Name + "." + name
	}
	g.add(name, Function, d, d.Type.End()-1)
}

func (g *goFile) spec(spec ast.Spec) {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		g.add(s.Name.Name, Type, s, s.Pos())
		if methods, ok := s.Type.(*ast.InterfaceType); ok && len(s.Name.Name) <= maxName {
			for _, method := range methods.Methods.List {
				if len(method.Names) > 0 {
					g.add(s.Name.Name+"."+method.Names[0].Name, Function, method, method.End()-1)
				}
			}
		}
	case *ast.ValueSpec:
		if s.Names[0].Name != "_" && g.line(s.End()-1) > g.line(s.Pos()) {
			g.add(s.Names[0].Name, Value, s, s.Pos())
		}
	}
}

func (g *goFile) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Field:
		g.remember(n.Names, n.Type)
	case *ast.ValueSpec:
		g.remember(n.Names, n.Type)
	case *ast.AssignStmt:
		if name, ok := n.Lhs[0].(*ast.Ident); ok && n.Tok == token.DEFINE {
			g.remember([]*ast.Ident{name}, literalType(n.Rhs[0]))
		}
	case *ast.CallExpr:
		g.call(n.Fun, len(n.Args), n.Rparen)
	case *ast.CompositeLit:
		g.call(n.Type, len(n.Elts), n.Rbrace)
	}
	return true
}

func literalType(value ast.Expr) ast.Expr {
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	if literal, ok := value.(*ast.CompositeLit); ok {
		return literal.Type
	}
	return nil
}

func (g *goFile) remember(names []*ast.Ident, typ ast.Expr) {
	for _, name := range names {
		if known := g.reference(typ); known.Name != "" {
			g.variables[name.Name] = known
		} else {
			delete(g.variables, name.Name)
		}
	}
}

func (g *goFile) call(callee ast.Expr, arguments int, end token.Pos) {
	if call := g.reference(callee); call.Name != "" {
		call.End, call.Arguments = g.line(end), arguments
		g.outline.addCall(call)
	}
}

// reference says what an expression names. Its Name is empty if it names nothing.
func (g *goFile) reference(expression ast.Expr) Call {
	switch e := expression.(type) {
	case *ast.Ident:
		return Call{Name: e.Name, Line: g.line(e.Pos())}
	case *ast.StarExpr:
		return g.reference(e.X)
	case *ast.IndexExpr:
		return g.reference(e.X)
	case *ast.IndexListExpr:
		return g.reference(e.X)
	case *ast.SelectorExpr:
		call := Call{Name: e.Sel.Name, Line: g.line(e.Sel.Pos())}
		call.Qualifier, call.Package = g.qualify(e.X)
		return call
	}
	return Call{}
}

func (g *goFile) qualify(receiver ast.Expr) (qualifier, imported string) {
	switch r := receiver.(type) {
	case *ast.SelectorExpr:
		return r.Sel.Name, ""
	case *ast.Ident:
		if typ, ok := g.variables[r.Name]; ok {
			return typ.Name, typ.Package
		}
		if imported, ok := g.imports[r.Name]; ok {
			return "", imported
		}
		return r.Name, ""
	}
	return Expression, ""
}
