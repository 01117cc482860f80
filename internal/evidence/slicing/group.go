package slicing

import (
	"path"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// group is parts that are best read together. It remembers the two groups that
// it was joined from, so that it can come apart at its weakest tie.
type group struct {
	tokens int
	// first is the index of its first part, which for a single part is the only one.
	first  int
	halves []*group
	// firm keeps a test with its subject, even at the price of another slice.
	firm   bool
	joined *group
}

func (g *group) root() *group {
	for g.joined != nil {
		if g.joined.joined != nil {
			g.joined = g.joined.joined
		}
		g = g.joined
	}
	return g
}

func (g *group) appendTo(indexes []int) []int {
	if g.halves == nil {
		return append(indexes, g.first)
	}
	return g.halves[1].appendTo(g.halves[0].appendTo(indexes))
}

// tie says that two parts, by index, belong together.
type tie struct{ a, b int }

// gather joins parts, which are in order of path, along their ties, the strongest
// first, into groups of at most maxTokens.
func gather(parts []review.Part, links related.Links, maxTokens int) []*group {
	leaves := make([]*group, len(parts))
	for i, part := range parts {
		leaves[i] = &group{tokens: part.Tokens, first: i}
	}
	callsWithin, callsAcross := callTies(parts, links)
	siblings, cousins := pathTies(parts)
	for strength, ties := range [][]tie{testTies(parts), callsWithin, siblings, callsAcross, cousins} {
		for _, t := range ties {
			if a, b := leaves[t.a].root(), leaves[t.b].root(); a != b && a.tokens+b.tokens <= maxTokens {
				both := &group{tokens: a.tokens + b.tokens, first: min(a.first, b.first), halves: []*group{a, b}, firm: strength == 0}
				a.joined, b.joined = both, both
			}
		}
	}
	var groups []*group
	for i, leaf := range leaves {
		if root := leaf.root(); root.first == i {
			groups = append(groups, root)
		}
	}
	return groups
}

// testTies ties a test to the file of its name: the one beside it, or else the only one.
func testTies(parts []review.Part) []tie {
	type name struct {
		family       code.Family
		dir, subject string
	}
	subjects := map[name][]int{}
	tests := make([]*name, len(parts))
	for i, part := range parts {
		subject, test := code.Subject(part.Path)
		beside := name{code.FamilyOf(part.Path), path.Dir(part.Path), subject}
		anywhere := name{beside.family, "", subject}
		if test {
			tests[i] = &beside
		} else if part.From == 0 {
			subjects[beside], subjects[anywhere] = append(subjects[beside], i), append(subjects[anywhere], i)
		}
	}
	var ties []tie
	for i, test := range tests {
		if test == nil {
			continue
		}
		if found := subjects[*test]; len(found) > 0 {
			ties = append(ties, tie{found[0], i})
		} else if found := subjects[name{test.family, "", test.subject}]; len(found) == 1 {
			ties = append(ties, tie{found[0], i})
		}
	}
	return ties
}

// callTies ties callers to callees, within a directory and across directories.
func callTies(parts []review.Part, links related.Links) (within, across []tie) {
	byPath := map[string]int{}
	for i, part := range parts {
		byPath[part.Path] = i
	}
	for i, part := range parts {
		for _, callee := range links[part.Path] {
			switch j, ok := byPath[callee]; {
			case !ok:
			case path.Dir(callee) == path.Dir(part.Path):
				within = append(within, tie{i, j})
			default:
				across = append(across, tie{i, j})
			}
		}
	}
	return within, across
}

// pathTies ties each part to the one before it in its directory or, if it is the
// first there, to the one before it under the same parent.
func pathTies(parts []review.Part) (siblings, cousins []tie) {
	lastIn, lastUnder := map[string]int{}, map[string]int{}
	for i, part := range parts {
		dir := path.Dir(part.Path)
		if j, ok := lastIn[dir]; ok {
			siblings = append(siblings, tie{j, i})
		} else if j, ok := lastUnder[path.Dir(dir)]; ok {
			cousins = append(cousins, tie{j, i})
		}
		lastIn[dir], lastUnder[dir], lastUnder[path.Dir(dir)] = i, i, i
	}
	return siblings, cousins
}
