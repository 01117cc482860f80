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

	mentioned, imported map[string]bool
	// origins says, for a folded name, where the file imports it from.
	origins map[string][]string
}

func newFile(name string) *file {
	_, test := code.Subject(name)
	return &file{path: name, dir: path.Dir(name), module: code.Module(name), family: code.FamilyOf(name), test: test, mentioned: map[string]bool{}}
}

func (f *file) extension() string { return cmp.Or(strings.ToLower(path.Ext(f.path)), "script") }

func (f *file) mentions(word string) bool {
	found, known := f.mentioned[word]
	if !known {
		found = code.HasWord(f.text, word)
		f.mentioned[word] = found
	}
	return found
}

// imports returns the folded words that may name a module which the file imports.
func (f *file) imports() map[string]bool {
	if f.imported != nil {
		return f.imported
	}
	f.imported, f.origins = map[string]bool{}, map[string][]string{}
	for _, statement := range code.Imports(f.text) {
		for _, word := range statement.Source {
			f.imported[word] = true
		}
		names := statement.Names
		if len(names) == 0 {
			names = statement.Source
		}
		for _, name := range names {
			f.origins[name] = statement.Source
			// Python imports a module by its name, as it does a function.
			if f.family == code.Python {
				f.imported[name] = true
			}
		}
	}
	return f.imported
}

// origin returns the folded words of where the file imports a name from.
func (f *file) origin(name string) []string {
	f.imports()
	return f.origins[code.Fold(name)]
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
	case f.dir == to.dir, to.under(func(directory string) bool { return f.imports()[directory] }):
		return nearby
	}
	return unrelated
}

// under reports whether any directory above the file passes a test of its folded name.
func (f *file) under(test func(directory string) bool) bool {
	for directory := range strings.SplitSeq(f.dir, "/") {
		if test(code.Fold(directory)) {
			return true
		}
	}
	return false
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
