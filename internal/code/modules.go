package code

import (
	"path"
	"slices"
	"strings"
)

var (
	importWords = setOf("import from use using require require_relative require_once include mod source alias")
	// entryPoints are files that go by the name of their directory.
	entryPoints     = setOf("index __init__ mod lib")
	testDirectories = setOf("test tests __tests__ spec specs testdata e2e mocks __mocks__")
	testSuffixes    = strings.Fields("_test _tests _spec _unittest _mock -test .test .spec Test Tests Spec")
)

// Fold makes the spellings of one name equal: user_store, user-store and UserStore.
func Fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// Module is the folded name by which other files import a file.
func Module(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if entryPoints[stem] || FamilyOf(file) == Go {
		stem = path.Base(path.Dir(file))
	}
	return Fold(stem)
}

// Import is an import statement as folded words.
type Import struct {
	// Source says where from. It has all the words, unless the language sets Names apart.
	Source []string
	Names  []string
}

// Imports reads a file's import statements, in any language.
func Imports(text string) []Import {
	// maxLines bounds a list of imports whose closing bracket never comes.
	const maxLines = 100
	var imports []Import
	var statement []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) > maxHeader || statement == nil && !isImport(line) {
			continue
		}
		statement = append(statement, line)
		list := strings.HasSuffix(statement[0], "(") || strings.HasSuffix(statement[0], "{")
		closed := strings.HasPrefix(line, ")") || strings.HasPrefix(line, "}") && line != "},"
		if !list || closed || len(statement) == maxLines {
			imports, statement = append(imports, readImport(strings.Join(statement, " "))), nil
		}
	}
	return imports
}

func readImport(statement string) Import {
	source, names := statement, ""
	if quote := strings.IndexAny(statement, `"'`); quote >= 0 {
		source, names = statement[quote:], statement[:quote]
	} else if from, imported, found := strings.Cut(statement, " import "); found {
		source, names = from, imported
	}
	return Import{Source: slices.Collect(Words(Fold(source))), Names: slices.Collect(Words(Fold(names)))}
}

func isImport(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "#"), "pub ")
	word := firstWord(line)
	return importWords[word] || (word == "const" || word == "var") && strings.Contains(line, "require(")
}

// Subject returns the folded name of what a file is about, which a test shares
// with the file that it tests, and whether the file is a test or serves one.
func Subject(file string) (subject string, test bool) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	stem, test = strings.CutPrefix(stem, "test_")
	test = test || strings.HasPrefix(stem, "mock_")
	for _, suffix := range testSuffixes {
		if rest, ok := strings.CutSuffix(stem, suffix); ok {
			stem, test = rest, true
			break
		}
	}
	for directory := range strings.SplitSeq(path.Dir(file), "/") {
		test = test || testDirectories[strings.ToLower(directory)]
	}
	return Fold(stem), test
}
