package code

import (
	"path"
	"strings"
)

var (
	importWords = setOf("import from use using require require_relative require_once include mod source alias")
	// entryPoints are files that go by the name of their directory.
	entryPoints     = setOf("index __init__ mod lib")
	testDirectories = setOf("test tests __tests__ spec specs testdata e2e")
	testSuffixes    = strings.Fields("_test _tests _spec _unittest -test .test .spec Test Tests Spec")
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

// Imports returns the folded words of a file's import statements, in any language.
func Imports(text string) map[string]bool {
	words := map[string]bool{}
	// continued bounds a list of imports whose closing bracket never comes.
	const maxContinued = 100
	continued := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case len(line) > maxHeader:
			continue
		case continued > 0 && (strings.HasPrefix(line, ")") || strings.HasPrefix(line, "}") && line != "},"):
			continued = 0
		case continued > 0:
			continued--
		case !isImport(line):
			continue
		case strings.HasSuffix(line, "(") || strings.HasSuffix(line, "{"):
			continued = maxContinued
		}
		for word := range Words(strings.ReplaceAll(line, "-", "")) {
			words[Fold(word)] = true
		}
	}
	return words
}

func isImport(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "#"), "pub ")
	word := firstWord(line)
	return importWords[word] || (word == "const" || word == "var") && strings.Contains(line, "require(")
}

// Subject returns the folded name of what a file is about, which a test shares
// with the file that it tests, and whether the file is a test.
func Subject(file string) (subject string, test bool) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	stem, test = strings.CutPrefix(stem, "test_")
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
