package related

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"

	"golang.org/x/mod/modfile"

	"assay.dev/assay/internal/code"
)

const (
	goMod        = "go.mod"
	maxGoModules = 20
)

// neighbourhood is where a change is and what it names, to rank files by path alone.
type neighbourhood struct {
	changed  map[string]bool
	families map[code.Family]bool
	// dirs hold changed source files, and ancestors lead to them.
	dirs, ancestors map[string]bool
	// named has the folded names that the change imports, and called those that added lines use.
	named, called map[string]bool
	subjects      map[string]bool
}

func newNeighbourhood(changes []*change, needs []need) neighbourhood {
	n := neighbourhood{
		changed: map[string]bool{}, families: map[code.Family]bool{}, dirs: map[string]bool{}, ancestors: map[string]bool{},
		named: map[string]bool{}, called: map[string]bool{}, subjects: map[string]bool{},
	}
	for _, c := range changes {
		n.changed[c.path] = true
		if c.family == "" {
			continue
		}
		subject, _ := code.Subject(c.path)
		n.subjects[subject], n.dirs[c.dir] = true, true
		for dir := range upward(c.dir) {
			n.ancestors[dir] = true
		}
		// A Go call names its package, which says more than the file's imports do.
		if c.family != code.Go {
			maps.Copy(n.named, c.imports())
		}
	}
	for _, need := range needs {
		n.families[need.from.family] = true
		if need.target == nil {
			n.called[code.Fold(path.Base(cmp.Or(need.call.Package, need.call.Qualifier, need.call.Name)))] = true
		}
	}
	return n
}

// upward yields a directory and each one above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// candidates ranks the unchanged files that could call the change or be called by it.
func (n neighbourhood) candidates(paths []string) []*file {
	type ranked struct {
		*file
		ties, shared int
	}
	var all []ranked
	for _, name := range paths {
		if n.changed[name] || !n.families[code.FamilyOf(name)] {
			continue
		}
		r := ranked{file: newFile(name)}
		subject, _ := code.Subject(name)
		r.ties = 3*count(n.called[r.module]) + 2*count(n.named[r.module], n.dirs[r.dir], n.subjects[subject]) + count(!r.test)
		for dir := range upward(r.dir) {
			r.shared += count(n.ancestors[dir])
		}
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.ties, a.ties), cmp.Compare(b.shared, a.shared), cmp.Compare(a.path, b.path))
	})
	files := make([]*file, len(all))
	for i, r := range all {
		files[i] = r.file
	}
	return files
}

func count(conditions ...bool) int {
	n := 0
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}

// goModules lists the go.mod files above the change.
func (n neighbourhood) goModules(paths []string) []string {
	var modules []string
	for _, name := range paths {
		if n.families[code.Go] && path.Base(name) == goMod && n.ancestors[path.Dir(name)] {
			modules = append(modules, name)
		}
	}
	slices.Sort(modules)
	return modules[:min(len(modules), maxGoModules)]
}

// locate sets a Go file's import path from the nearest go.mod among the texts.
func (f *file) locate(texts map[string]string) {
	if f.family != code.Go {
		return
	}
	below := ""
	for dir := range upward(f.dir) {
		if text, ok := texts[path.Join(dir, goMod)]; ok {
			const moduleLineWithin = 4 << 10
			if module := modfile.ModulePath([]byte(text[:min(len(text), moduleLineWithin)])); module != "" {
				f.importPath = path.Join(module, below)
			}
			return
		}
		below = path.Join(path.Base(dir), below)
	}
}
