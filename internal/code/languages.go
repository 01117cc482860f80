package code

import (
	"path"
	"strings"

	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// Family is a set of languages that call each other.
type Family string

// The families whose rules of scope differ from the common ones.
const (
	Go         Family = "Go"
	Python     Family = "Python"
	JavaScript Family = "JavaScript"
	Rust       Family = "Rust"
	CFamily    Family = "C"
)

type language struct {
	family     Family
	extensions string
	// comment opens a line comment. "//" implies block comments too.
	comment string
	grammar *grammar
}

var shell = &language{"Shell", ".sh .bash .zsh .bats", "#", nil}

var languages = []*language{
	{Go, ".go", "//", nil},
	{Python, ".py .pyi", "#", &grammar{load: python.Language, nodes: pythonNodes}},
	{JavaScript, ".ts .mts .cts", "//", &grammar{load: typescript.LanguageTypescript, nodes: scriptNodes}},
	{JavaScript, ".tsx .js .jsx .mjs .cjs", "//", &grammar{load: typescript.LanguageTSX, nodes: scriptNodes}},
	{"JVM", ".java", "//", &grammar{load: java.Language, nodes: javaNodes}},
	{Rust, ".rs", "//", &grammar{load: rust.Language, nodes: rustNodes}},
	{CFamily, ".c", "//", &grammar{load: c.Language, nodes: cNodes, private: "static"}},
	{CFamily, ".h .cc .cpp .cxx .hh .hpp .hxx", "//", &grammar{load: cpp.Language, nodes: cNodes}},
	{"Ruby", ".rb .rake", "#", &grammar{load: ruby.Language, nodes: rubyNodes, bareCalls: true}},
	{"PHP", ".php", "//", &grammar{load: php.LanguagePHP, nodes: phpNodes}},

	shell,
	{JavaScript, ".vue .svelte .astro", "//", nil},
	{"JVM", ".kt .kts .scala .groovy .gradle", "//", nil},
	{CFamily, ".m .mm .cu", "//", nil},
	{"C#", ".cs", "//", nil},
	{"Swift", ".swift", "//", nil},
	{"Dart", ".dart", "//", nil},
	{"Zig", ".zig", "//", nil},
	{"Solidity", ".sol", "//", nil},
	{"Protobuf", ".proto", "//", nil},
	{"Elixir", ".ex .exs", "#", nil},
	{"Perl", ".pl .pm", "#", nil},
	{"PowerShell", ".ps1 .psm1", "#", nil},
	{"Julia", ".jl", "#", nil},
	{"Starlark", ".bzl .star", "#", nil},
	{"Lua", ".lua", "--", nil},
}

var pythonNodes = []nodes{
	{kinds: "function_definition", declares: Function, name: "name"},
	{kinds: "class_definition", declares: Type, name: "name"},
	{kinds: "call", name: "function"},
}

var scriptNodes = []nodes{
	{kinds: "function_declaration generator_function_declaration function_signature", declares: Function, name: "name"},
	{kinds: "method_definition method_signature abstract_method_signature", declares: Function, name: "name"},
	{kinds: "variable_declarator public_field_definition", declares: Value, name: "name", value: "value"},
	{kinds: "pair", declares: Function, name: "key", value: "value"},
	{kinds: "assignment_expression", declares: Function, name: "left", value: "right"},
	{kinds: "class_declaration abstract_class_declaration interface_declaration", declares: Type, name: "name"},
	{kinds: "enum_declaration type_alias_declaration", declares: Type, name: "name"},
	{kinds: "call_expression", name: "function"},
	{kinds: "new_expression", name: "constructor"},
	{kinds: "jsx_opening_element jsx_self_closing_element", name: "name"},
}

var javaNodes = []nodes{
	{kinds: "method_declaration constructor_declaration", declares: Function, name: "name"},
	{kinds: "class_declaration interface_declaration enum_declaration record_declaration", declares: Type, name: "name"},
	{kinds: "method_invocation", name: "name"},
	{kinds: "object_creation_expression", name: "type"},
}

var rustNodes = []nodes{
	{kinds: "function_item function_signature_item macro_definition", declares: Function, name: "name"},
	{kinds: "struct_item enum_item union_item trait_item", declares: Type, name: "name"},
	{kinds: "impl_item", declares: Block, name: "type"},
	{kinds: "call_expression", name: "function"},
	{kinds: "macro_invocation", name: "macro"},
	{kinds: "struct_expression", name: "name"},
}

var cNodes = []nodes{
	{kinds: "function_definition declaration field_declaration", declares: Function, name: declarator},
	{kinds: "preproc_function_def", declares: Function, name: "name"},
	{kinds: "struct_specifier class_specifier union_specifier enum_specifier", declares: Type, name: "name", needsBody: true},
	{kinds: "type_definition", declares: Type, name: declarator},
	{kinds: "call_expression", name: "function"},
	{kinds: "new_expression", name: "type"},
}

var rubyNodes = []nodes{
	{kinds: "method singleton_method", declares: Function, name: "name"},
	{kinds: "class module", declares: Type, name: "name"},
	{kinds: "call", name: "method"},
}

var phpNodes = []nodes{
	{kinds: "function_definition method_declaration", declares: Function, name: "name"},
	{kinds: "class_declaration interface_declaration trait_declaration enum_declaration", declares: Type, name: "name"},
	{kinds: "function_call_expression", name: "function"},
	{kinds: "member_call_expression nullsafe_member_call_expression scoped_call_expression", name: "name"},
	{kinds: "object_creation_expression"},
}

var byExtension = func() map[string]*language {
	index := map[string]*language{}
	for _, l := range languages {
		for extension := range strings.FieldsSeq(l.extensions) {
			index[extension] = l
		}
	}
	return index
}()

func languageOf(file string) *language {
	return byExtension[strings.ToLower(path.Ext(file))]
}

// FamilyOf returns a file's family, which is empty if it is not source code.
func FamilyOf(file string) Family {
	if l := languageOf(file); l != nil {
		return l.family
	}
	return ""
}
