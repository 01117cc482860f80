package permissions

import (
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// maxGrants bounds one file's grants, since a rule multiplies its lists.
const maxGrants = 50_000

// holder is who has a grant. Holders with one id are the same, whichever file they are in.
type holder struct{ id, name string }

// effect says what it means for a grant to be on one side only.
type effect int

const (
	// allows widens when it appears.
	allows effect = iota
	// allowsLater widens when it appears for a holder that the base has.
	allowsLater
	// restricts widens when it goes and its holder stays.
	restricts
	// exists only says that the holder is there.
	exists
)

// grant is one thing that a holder may do, or may not.
type grant struct {
	holder holder
	effect effect
	// parts say what is granted, such as a verb and a resource. A * in one matches any text.
	parts []string
	// limits narrow the grant. Each lists the values for which it holds; with a
	// name that starts with "!", those for which it does not.
	limits map[string][]string
	// inherits is the id of the holder to compare with if the base lacks this one.
	inherits string
	// says completes a sentence about the holder, and danger, if set, says why that needs a person.
	says, danger string
	line         int

	file *File
	side review.Side
	rule string
}

// grants collects those of one side of a file.
type grants struct {
	file *File
	side review.Side
	rule string
	list []grant
	// changed holds the lines that the diff touches, once they are asked for.
	changed map[int]bool
}

func (g *grants) full() bool { return len(g.list) > maxGrants }

func (g *grants) add(item grant) {
	item.file, item.side, item.rule = g.file, g.side, g.rule
	item.holder.id = g.rule + " " + item.holder.id
	if item.inherits != "" {
		item.inherits = g.rule + " " + item.inherits
	}
	g.list = append(g.list, item)
}

// product calls visit for each way to pick one node from every list, until the grants are full.
func (g *grants) product(visit func(picked []node), lists ...[]node) {
	picked := make([]node, len(lists))
	var pick func(int)
	pick = func(n int) {
		if n == len(lists) {
			visit(picked)
			return
		}
		for i := 0; i < len(lists[n]) && !g.full(); i++ {
			picked[n] = lists[n][i]
			pick(n + 1)
		}
	}
	if !slices.ContainsFunc(lists, func(list []node) bool { return len(list) == 0 }) {
		pick(0)
	}
}

// index answers whether one side already has a grant.
type index struct {
	holders map[string]bool
	exact   map[string][]*grant
	// patterns holds each holder's grants with a * in them.
	patterns map[string][]*grant
}

func newIndex(list []grant) index {
	x := index{map[string]bool{}, map[string][]*grant{}, map[string][]*grant{}}
	for i := range list {
		g := &list[i]
		x.holders[g.holder.id] = true
		x.exact[g.key(g.holder.id)] = append(x.exact[g.key(g.holder.id)], g)
		if slices.ContainsFunc(g.parts, func(part string) bool { return strings.Contains(part, "*") }) {
			x.patterns[g.holder.id] = append(x.patterns[g.holder.id], g)
		}
	}
	return x
}

func (g *grant) key(holder string) string { return holder + "\n" + strings.Join(g.parts, "\n") }

// maxCompared bounds the comparisons for one grant. Past it the grant counts as new.
const maxCompared = 1000

func (x index) has(holder string, g *grant) bool {
	covered := func(list []*grant) bool {
		return slices.ContainsFunc(list[:min(len(list), maxCompared)], func(other *grant) bool { return other.covers(g) })
	}
	return covered(x.exact[g.key(holder)]) || covered(x.patterns[holder])
}

func (g *grant) covers(other *grant) bool {
	if (g.effect == restricts) != (other.effect == restricts) || !slices.EqualFunc(g.parts, other.parts, matches) {
		return false
	}
	for name, wide := range g.limits {
		narrow, ok := other.limits[name]
		if strings.HasPrefix(name, "!") {
			wide, narrow = narrow, wide
		}
		if !ok || slices.ContainsFunc(narrow, func(value string) bool {
			return !slices.ContainsFunc(wide, func(pattern string) bool { return matches(pattern, value) })
		}) {
			return false
		}
	}
	return true
}

func matches(pattern, text string) bool {
	prefix, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return prefix == text
	}
	text, ok := strings.CutPrefix(text, prefix)
	for ok {
		var piece string
		if piece, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
	}
	return false
}

// widenings returns the head's new grants and the base's lost restrictions.
func widenings(base, head []grant) []grant {
	before, after := newIndex(base), newIndex(head)
	var widened []grant
	for i, g := range head {
		id := g.holder.id
		if !before.holders[id] && g.inherits != "" {
			id = g.inherits
		}
		if (g.effect == allows || g.effect == allowsLater && before.holders[g.holder.id]) && !before.has(id, &head[i]) {
			widened = append(widened, g)
		}
	}
	for i, g := range base {
		if g.effect == restricts && after.holders[g.holder.id] && !after.has(g.holder.id, &base[i]) {
			widened = append(widened, g)
		}
	}
	return widened
}

// newest returns the line of the first node that the change touches, so that a finding lands in the diff.
func (g *grants) newest(nodes ...node) int {
	for _, n := range nodes {
		if g.touched(n.line()) {
			return n.line()
		}
	}
	return nodes[0].line()
}

func (g *grants) touched(line int) bool {
	if g.changed == nil {
		g.changed = map[int]bool{}
		for _, hunk := range g.file.Hunks {
			for _, l := range hunk.Lines {
				if l.Added() || l.Removed() {
					g.changed[l.Number(g.side)] = true
				}
			}
		}
	}
	return line > 0 && g.changed[line]
}
