package related

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// Looking outside the change narrows in steps, since each costs more for a file
// than the one before: rank by path, scan for names, parse, and at last mask.
// The bounds grow with the budget, from the first figure to the second.
const (
	minScanned, maxScanned         = 150, 500
	minParsedBytes, maxParsedBytes = 200 << 10, 800 << 10
	maxFileBytes                   = 200 << 10
	// bytesPerExcerpt is what one takes on average, which says how many files can be of use.
	bytesPerExcerpt = 128
	maxLineBytes    = 400
	maxNeeds        = 5000
)

// need is something to look for outside the change: the callers of target or, if
// that is nil, the declaration of call.
type need struct {
	from     *file
	target   *symbol
	call     code.Call
	priority priority
}

// sighting is a file that holds a name.
type sighting struct {
	file     *file
	declares bool
}

// explore adds to the index the unchanged files that are most likely to matter,
// and returns the gaps in its search.
func explore(ctx context.Context, tree Tree, changes []*change, known *index, budget int) (gaps []string) {
	needs := known.needs()
	if len(needs) == 0 {
		return nil
	}
	paths, err := tree.Paths(ctx)
	if err != nil {
		return []string{unreadable}
	}
	around := newNeighbourhood(changes, needs)
	candidates := around.candidates(paths)
	nearest := candidates[:min(len(candidates), minScanned+budget/bytesPerExcerpt, maxScanned)]
	wanted := around.goModules(paths)
	for _, f := range nearest {
		wanted = append(wanted, f.path)
	}
	texts, err := tree.Peek(ctx, wanted, maxFileBytes)
	if err != nil {
		return []string{unreadable}
	}
	scanned := 0
	for _, f := range nearest {
		text, ok := texts[f.path]
		f.text, scanned = text, scanned+count(ok)
	}
	for _, f := range slices.Concat(known.files, nearest) {
		f.locate(texts)
	}
	if scanned < len(candidates) {
		gaps = append(gaps, fmt.Sprintf("callers and callees were sought in the nearest %d of %s",
			scanned, review.Count(len(candidates), "other source file")))
	}

	sightings := scan(nearest, needs)
	chosen, all := choose(needs, sightings, budget)
	if !all {
		gaps = append(gaps, "only the most promising of the files that name the changed code were read")
	}
	known.addOutside(chosen, sightings)
	return gaps
}

// unreadable leaves out the cause, since an error from git may hold a credential.
const unreadable = "files outside the change could not be read"

// needs lists what the changed files cannot answer among themselves, most useful first.
func (x *index) needs() []need {
	var needs []need
	for _, f := range x.files {
		for _, s := range f.symbols() {
			if s.affectsCallers() && !s.Local {
				needs = append(needs, need{from: f, target: s, call: code.Call{Name: s.Short}, priority: callerPriority(s)})
			}
		}
		seen := map[code.Call]bool{}
		for _, call := range f.outline.Calls {
			key := code.Call{Name: call.Name, Qualifier: call.Qualifier, Package: call.Package}
			if f.change.adds(call.Line) && !seen[key] {
				seen[key] = true
				if len(x.resolve(f, call)) == 0 {
					needs = append(needs, need{from: f, call: call, priority: calleePriority(f)})
				}
			}
		}
	}
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(a.priority, b.priority) })
	return needs
}

// scan finds which files hold the needed names, without parsing them.
func scan(files []*file, needs []need) map[string][]sighting {
	sightings := map[string][]sighting{}
	for _, n := range needs {
		sightings[n.call.Name] = nil
	}
	for _, f := range files {
		for line := range strings.Lines(f.text) {
			if len(line) > maxLineBytes || !isCode(line) {
				continue
			}
			for word := range code.Words(line) {
				seen, needed := sightings[word]
				if !needed {
					continue
				}
				if len(seen) == 0 || seen[len(seen)-1].file != f {
					seen = append(seen, sighting{file: f})
					sightings[word] = seen
				}
				last := &seen[len(seen)-1]
				last.declares = last.declares || code.Declares(line) == word
			}
		}
	}
	return sightings
}

// isCode is false for a blank line, and for one that looks like a comment in most languages.
func isCode(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return first != "" && first != "#" && first != "*" && first != "*/" && first != "/**" && !strings.HasPrefix(first, "//")
}

// choose picks the files to parse, and reports whether the bounds let it serve every need.
func choose(needs []need, sightings map[string][]sighting, budget int) (chosen []*file, all bool) {
	room := min(minParsedBytes+8*budget, maxParsedBytes)
	taken := map[*file]bool{}
	all = true
	for i, n := range needs {
		if i == maxNeeds || len(chosen) >= budget/bytesPerExcerpt || room < minParsedBytes/100 {
			return chosen, false
		}
		for _, f := range n.prospects(sightings[n.call.Name], taken) {
			switch {
			case taken[f]:
			case len(f.text) > room:
				all = false
			default:
				taken[f], room = true, room-len(f.text)
				chosen = append(chosen, f)
			}
		}
	}
	return chosen, all
}

// prospects returns the few files that are most likely to meet the need.
func (n need) prospects(sightings []sighting, taken map[*file]bool) []*file {
	promise := map[*file]int{}
	var files []*file
	for _, s := range sightings {
		if near, ok := n.plausible(s); ok && s.file.family == n.from.family {
			promise[s.file] = 4*near + 2*count(!s.file.test) + count(taken[s.file])
			files = append(files, s.file)
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int {
		return cmp.Or(cmp.Compare(promise[b], promise[a]), cmp.Compare(len(a.text), len(b.text)))
	})
	if n.target == nil {
		return files[:min(len(files), 1)]
	}
	return files[:min(len(files), callersShown(n.target))]
}

// plausible foresees whether parsing the file could give a match, and says how near it is.
func (n need) plausible(s sighting) (near int, ok bool) {
	// Where imports are the only way in, a name alone ties nothing together.
	byName := distinctive(n.call.Name) && !importsNames(n.from.family) && n.from.family != code.Go
	if n.target != nil {
		near = s.file.nearness(n.from)
		// A class of the same package, or one that loads by its name, needs no import.
		if owner := n.target.Owner; owner != "" && !importsNames(n.from.family) && n.from.family != code.Go && s.file.mentions(owner) {
			near = imported
		}
		return near, !s.declares && (near == imported || byName || near == nearby && (n.target.Owner == "" || distinctive(n.call.Name)))
	}
	if !s.declares || s.file.test && !n.from.test {
		return 0, false
	}
	near = n.from.nearness(s.file)
	if n.from.family == code.Go && (n.call.Qualifier == "" || n.call.Package != "") {
		return near, s.file.holds(n.call, n.from)
	}
	named := n.call.Qualifier == "" || distinctive(n.call.Name) || resembles(n.call.Qualifier, s.file.module) ||
		n.from.family == code.Go && s.file.dir == n.from.dir
	return near, byName || named && near > unrelated || code.Fold(cmp.Or(n.call.Qualifier, n.call.Name)) == s.file.module
}

// addOutside parses the chosen files, and notes which names the others declare too.
func (x *index) addOutside(chosen []*file, sightings map[string][]sighting) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	parsed := map[*file]bool{}
	for _, f := range chosen {
		parsed[f] = true
		group.Go(func() error {
			f.outline = code.Parse(f.path, f.text)
			return nil
		})
	}
	_ = group.Wait() // Parsing has no errors.
	for _, f := range chosen {
		x.add(f)
	}
	for name, seen := range sightings {
		for _, s := range seen {
			x.unparsed[name] += count(s.declares && !parsed[s.file] && !s.file.test)
		}
	}
}
