package related

import (
	"cmp"
	"path"
	"strings"

	"assay.dev/assay/internal/code"
)

// file is a file of the head, changed or not.
type file struct {
	path, dir, module string
	family            code.Family
	test              bool
	// importPath is that of a Go file's package, if its module is known.
	importPath string
	// text is unmasked for a file outside the change. Excerpts come from lines.
	text    string
	outline code.Outline
	// lines are masked. For a file outside the change they are nil until it is read.
	lines []string
	// change is nil for a file outside the change.
	change *change

	words, imported map[string]bool
}

func newFile(name string) *file {
	_, test := code.Subject(name)
	return &file{path: name, dir: path.Dir(name), module: code.Module(name), family: code.FamilyOf(name), test: test}
}

func (f *file) extension() string { return cmp.Or(strings.ToLower(path.Ext(f.path)), "script") }

func (f *file) mentions(word string) bool {
	if f.words == nil {
		f.words = map[string]bool{}
		for w := range code.Words(f.text) {
			f.words[w] = true
		}
	}
	return f.words[word]
}

// imports returns the folded words of the file's import statements.
func (f *file) imports() map[string]bool {
	if f.imported == nil {
		f.imported = code.Imports(f.text)
	}
	return f.imported
}

// How near a file is to one that it may call.
const (
	unrelated = iota
	// nearby is in the same directory, or in one that an import names.
	nearby
	imported
	sameFile
)

func (f *file) nearness(to *file) int {
	switch {
	case f == to:
		return sameFile
	case f.family == code.Go && f.dir == to.dir, f.imports()[to.module]:
		return imported
	case f.family == code.Go && to.dir == "." && to.importPath != "" && f.imports()[code.Fold(path.Base(to.importPath))]:
		return imported
	case f.family == code.Go:
		return unrelated
	case f.dir == to.dir:
		return nearby
	}
	for directory := range strings.SplitSeq(to.dir, "/") {
		if f.imports()[code.Fold(directory)] {
			return nearby
		}
	}
	return unrelated
}

// holds reports whether a Go file is in the package that a call from another names.
func (f *file) holds(call code.Call, from *file) bool {
	switch {
	case call.Package == "":
		return f.dir == from.dir
	case f.importPath != "":
		return f.importPath == call.Package
	}
	return strings.HasSuffix(call.Package, "/"+f.dir)
}
