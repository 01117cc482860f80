package checks

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	protoparser "github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	shell "mvdan.cc/sh/v3/syntax"
)

// language is one with an authoritative parser.
type language struct {
	name       string
	extensions []string
	parse      func(name, text string) *syntaxError
	// lenient is true if the parser may read past a template's tag, and fail far from it.
	lenient bool
}

var languages = []language{
	{name: "Go", extensions: []string{".go"}, parse: parseGo},
	{name: "JSON", extensions: []string{".json", ".jsonc", ".ipynb", ".webmanifest", ".code-workspace"}, parse: parseJSON},
	{name: "JSON Lines", extensions: []string{".jsonl", ".ndjson"}, parse: parseJSONLines},
	{name: "YAML", extensions: []string{".yaml", ".yml"}, parse: parseYAML, lenient: true},
	{name: "TOML", extensions: []string{".toml"}, parse: parseTOML},
	{name: "HCL", extensions: []string{".tf", ".tfvars", ".hcl"}, parse: parseHCL},
	{name: "shell", extensions: []string{".sh", ".bash"}, parse: parseShell, lenient: true},
	{name: "JavaScript", extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, parse: parseScript(esbuild.LoaderJSX, esbuild.LoaderTSX)},
	{name: "TypeScript", extensions: []string{".ts", ".mts", ".cts"}, parse: parseScript(esbuild.LoaderTS)},
	{name: "TypeScript", extensions: []string{".tsx"}, parse: parseScript(esbuild.LoaderTSX)},
	{name: "protobuf", extensions: []string{".proto"}, parse: parseProtobuf},
}

var shellShebang = regexp.MustCompile(`^#!.*[/ ](ba|da)?sh(\s|$)`)

func languageOf(name, text string) *language {
	extension := strings.ToLower(path.Ext(name))
	if extension == "" && shellShebang.MatchString(lineAt(text, 1)) {
		extension = ".sh"
	}
	for i := range languages {
		if slices.Contains(languages[i].extensions, extension) {
			return &languages[i]
		}
	}
	return nil
}

// unbuilt marks Go files that the go command leaves out.
var unbuilt = regexp.MustCompile(`(?m)^//(go:build| \+build) ignore\b`)

func parseGo(name, text string) *syntaxError {
	files := token.NewFileSet()
	_, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return nil
	}
	// A //line directive changes the line that the parser reports, but not the offset.
	problem := &syntaxError{line: lineOfOffset(text, list[0].Pos.Offset), message: list[0].Msg}
	genericMethod := strings.Contains(problem.message, "must have no type parameters")
	problem.dialect = genericMethod || unbuilt.MatchString(text) || strings.Contains("/"+name, "/_")
	return problem
}

// firstHCL is what only the first version of HCL allows. Vault, Consul and Nomad still read it.
var firstHCL = regexp.MustCompile(`Invalid argument name|Unexpected comma|Invalid single-argument|Argument definition required|Attribute redefined`)

func parseHCL(name, text string) *syntaxError {
	_, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			return &syntaxError{
				line: d.Subject.Start.Line, message: d.Summary + ". " + d.Detail,
				dialect: path.Ext(name) == ".hcl" && (firstHCL.MatchString(d.Summary) || strings.HasPrefix(text, "{")),
			}
		}
	}
	return nil
}

var (
	// brokenShell is what bash refuses too. It reads expansions and arithmetic only when it
	// runs them, so the parser's complaints about those prove nothing.
	brokenShell = regexp.MustCompile("must end with|can only be used|can only immediately follow|must be followed by (a statement|`(then|do|in)`)|without closing quote [\"'`]+$|without matching `(\\{|\\(|\\$\\()`")
	// otherShell is a script for zsh, or one that carries data or another language after its end.
	otherShell = regexp.MustCompile(`(?m)^#compdef|\bZSH_(VERSION|NAME)\b|^\s*(setopt|autoload|emulate|zstyle) |^(exit|exec)\b.*\n+[^\n]|^\s*alias \w+=`)
)

func parseShell(_, text string) *syntaxError {
	_, err := shell.NewParser(shell.Variant(shell.LangBash)).Parse(strings.NewReader(text), "")
	if err == nil {
		return nil
	}
	problem, ok := errors.AsType[shell.ParseError](err)
	if !ok {
		return &syntaxError{message: "it uses a feature of another shell", dialect: true}
	}
	line := lineOfOffset(text, int(problem.Pos.Offset())) //nolint:gosec // files are far smaller than an int
	foreign := strings.HasPrefix(text, "#!") && !shellShebang.MatchString(lineAt(text, 1))
	return &syntaxError{
		line: line, message: problem.Text,
		dialect: foreign || !brokenShell.MatchString(problem.Text) || otherShell.MatchString(text) || strings.Contains(lineAt(text, line), "(("),
	}
}

var (
	// otherScript is Flow, a preprocessor's input, QML's or MongoDB's scripts, or Qt's translations in XML.
	otherScript = regexp.MustCompile(`(?m)@(no)?flow\b|^import typeof |^\s*#(if|ifdef|include|define|import|target)\b|^\.(pragma|import) |^use \w+;?$|\A<(\?xml|!DOCTYPE|TS)`)
	// proposal is syntax that only Babel or Flow reads.
	proposal    = regexp.MustCompile(`\|>|::|\{\||: *\?\w|= *do *\{|^\s*export \w+(, *\{.*\})? from |^\s*(opaque|declare) |^import (type|\{.*\btype) `)
	declaration = regexp.MustCompile(`\.d(\.\w+)?\.[cm]?ts$`)
)

// parseScript accepts a text that any of the loaders reads, with either kind of decorator.
// A .js file may hold JSX and type annotations, for its build to strip.
func parseScript(loaders ...esbuild.Loader) func(name, text string) *syntaxError {
	return func(name, text string) *syntaxError {
		var furthest *syntaxError
		for _, loader := range loaders {
			for _, config := range []string{`{"compilerOptions":{"experimentalDecorators":true}}`, ""} {
				messages := esbuild.Transform(text, esbuild.TransformOptions{
					Loader: loader, TsconfigRaw: config, JSX: esbuild.JSXPreserve, LogLevel: esbuild.LogLevelSilent,
				}).Errors
				if len(messages) == 0 || messages[0].Location == nil {
					return nil
				}
				if at := messages[0].Location; furthest == nil || at.Line > furthest.line {
					furthest = &syntaxError{line: at.Line, message: messages[0].Text, dialect: len(loaders) > 1 && proposal.MatchString(at.LineText)}
				}
			}
		}
		// esbuild reads declaration files as if they were code.
		furthest.dialect = furthest.dialect || declaration.MatchString(name) || otherScript.MatchString(text)
		return furthest
	}
}

// laterEdition is protobuf that is newer than its parser.
var laterEdition = regexp.MustCompile(`(?m)^\s*edition\s*=\s*"(202[4-9]|20[3-9])`)

func parseProtobuf(_, text string) *syntaxError {
	_, err := protoparser.Parse("", strings.NewReader(text), reporter.NewHandler(nil))
	problem, ok := errors.AsType[reporter.ErrorWithPos](err)
	if !ok {
		return nil
	}
	return &syntaxError{line: problem.GetPosition().Line, message: problem.Unwrap().Error(), dialect: laterEdition.MatchString(text)}
}
