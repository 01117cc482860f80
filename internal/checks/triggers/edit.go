package triggers

import (
	"cmp"
	"slices"

	"assay.dev/assay/internal/review"
)

// occasion says which changes to a site matter.
type occasion int

const (
	// The zero value is for any site that comes, goes or changes.
	_ occasion = iota
	// inOldCode spares a site that comes or goes with the code around it, as the guard of a new endpoint does.
	inOldCode
	// whenRemoved is for a site that is only missed when it leaves code that stays.
	whenRemoved
)

// site is a piece of sensitive code on one side of a change.
type site struct {
	source *source
	// start and end are line numbers, and both belong to the site.
	start, end int
	// what names the code, after "adds" or "removes".
	what string
	// text is the code without its layout. Sites with the same text do the same.
	text string
	when occasion
	// harmful marks code that destroys data or switches a protection off.
	harmful bool
}

// edit is a site that one side has and the other lacks.
type edit struct {
	site
	verb string
}

func (s site) owner() string { return s.source.owner(s.start) }

// inOldCode reports whether the code around the site is on both sides.
func (s site) inOldCode() bool { return s.source.other().has(s.owner()) }

func (s site) matters() bool {
	switch s.when {
	case inOldCode:
		return s.inOldCode()
	case whenRemoved:
		return s.inOldCode() && s.source.side == review.Base
	default:
		return true
	}
}

// firstChanged is the first line of the site that the diff touches, or 0.
func (s site) firstChanged() int {
	for line := s.start; line <= s.end; line++ {
		if s.source.changed[line] {
			return line
		}
	}
	return 0
}

func (e edit) alarming() bool { return e.harmful && e.source.side == review.Head }

func (e edit) anchor() review.Anchor {
	line := cmp.Or(e.firstChanged(), e.start)
	return e.source.file.At(e.source.side, line, line)
}

// edits compares the sites of the two sides, and returns the differences file by file.
func (t *Trigger) edits(files []*file) [][]edit {
	var removed, added []site
	for _, f := range files {
		if t.applies(f) {
			gone, come := cancel(t.sites(f.base()), t.sites(f.head()), func(s site) string { return s.owner() + "\n" + s.text })
			removed, added = append(removed, gone...), append(added, come...)
		}
	}
	// Code that left a function which stays has not merely moved: that function lost it.
	lost := slices.DeleteFunc(slices.Clone(removed), func(s site) bool { return !s.leavesItsOwner() })
	removed, added = cancel(slices.DeleteFunc(removed, site.leavesItsOwner), added, func(s site) string { return s.text })

	byFile := describe(append(lost, removed...), added)
	var edits [][]edit
	for _, f := range files {
		if len(byFile[f]) > 0 {
			edits = append(edits, byFile[f])
		}
	}
	return edits
}

func (s site) leavesItsOwner() bool { return s.owner() != "" && s.inOldCode() }

// cancel drops the pairs of sites that have the same key. Of several equal sites
// it keeps those that the diff touches.
func cancel(base, head []site, key func(site) string) (removed, added []site) {
	surplus := map[string]int{}
	for _, s := range base {
		surplus[key(s)]--
	}
	for _, s := range head {
		surplus[key(s)]++
	}
	keep := func(sites []site, sign int) (kept []site) {
		for _, touched := range []bool{true, false} {
			for _, s := range sites {
				if k := key(s); surplus[k]*sign > 0 && touched == (s.firstChanged() > 0) {
					surplus[k] -= sign
					kept = append(kept, s)
				}
			}
		}
		return kept
	}
	return keep(base, -1), keep(head, 1)
}

// describe calls a removal and an addition of one kind in one place a change.
func describe(removed, added []site) map[*file][]edit {
	type place struct {
		file        *file
		owner, what string
	}
	at := func(s site) place { return place{s.source.file, s.owner(), s.what} }
	before := map[place][]site{}
	for _, s := range removed {
		before[at(s)] = append(before[at(s)], s)
	}
	edits := map[*file][]edit{}
	record := func(s site, verb string) {
		if s.matters() {
			edits[s.source.file] = append(edits[s.source.file], edit{s, verb})
		}
	}
	for _, s := range added {
		old := before[at(s)]
		if len(old) == 0 {
			record(s, "adds")
			continue
		}
		before[at(s)] = old[1:]
		if s.firstChanged() == 0 && s.when != whenRemoved {
			s = old[0] // it only lost lines, so the base shows what happened
		}
		record(s, "changes")
	}
	for _, s := range removed {
		if left := before[at(s)]; len(left) > 0 && left[0] == s {
			before[at(s)] = left[1:]
			record(s, "removes")
		}
	}
	return edits
}
