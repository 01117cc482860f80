package related

import (
	"cmp"
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// priority orders the kinds of context, most useful first.
type priority int

const (
	callerOfChangedSignature priority = iota
	smallDeclaration
	callee
	callerOfChangedBody
	largerDeclaration
	// forTests is any context of a test, whose faults matter less.
	forTests
)

const (
	maxCallLines = 4
	// maxWholeLines is the longest declaration that says more whole than by its signature.
	maxWholeLines = 4
	maxTypeLines  = 10
	// maxTestCallees bounds those of a hunk of a test.
	maxTestCallees = 4
)

// offer is a range of lines that would help to review a hunk.
type offer struct {
	priority priority
	// turn lets each hunk or declaration have its first offer before any has its second.
	turn int
	to   *change
	hunk int
	// relation is empty if the lines widen the hunk.
	relation   review.Relation
	file       *file
	start, end int
}

func callerPriority(s *symbol) priority {
	if s.impact == signatureChanged {
		return callerOfChangedSignature
	}
	return callerOfChangedBody
}

// affectsCallers reports whether the change to a declaration is worth showing callers for.
func (s *symbol) affectsCallers() bool {
	return s.impact == signatureChanged || s.impact == bodyChanged && !s.file.test
}

func calleePriority(from *file) priority {
	if from.test {
		return forTests
	}
	return callee
}

func callersShown(s *symbol) int {
	if s.impact == signatureChanged {
		return 4
	}
	return 2
}

// relate follows every known call, to offer callees and callers and to link the changed files.
func (x *index) relate() ([]offer, Links) {
	r := relations{callers: map[*symbol][]offer{}, offered: map[*symbol]bool{}, links: Links{}}
	// Going through tests last gives a callee to the production code that uses it.
	files := slices.Clone(x.files)
	slices.SortStableFunc(files, func(a, b *file) int { return count(a.test) - count(b.test) })
	for _, f := range files {
		r.turns = map[int]int{}
		for _, call := range f.outline.Calls {
			for _, s := range x.resolve(f, call) {
				r.link(f, call, s)
				r.offerCallee(f, call, s)
				r.noteCaller(f, call, s)
			}
		}
	}
	for _, s := range r.called {
		r.offerCallers(s)
	}
	for path, callees := range r.links {
		slices.Sort(callees)
		r.links[path] = slices.Compact(callees)
	}
	return r.offers, r.links
}

type relations struct {
	offers []offer
	links  Links
	// called lists the keys of callers in a fixed order.
	called  []*symbol
	callers map[*symbol][]offer
	offered map[*symbol]bool
	// turns counts the callees of each hunk of the current file.
	turns map[int]int
}

func (r *relations) link(from *file, call code.Call, s *symbol) {
	if from.change != nil && s.file.change != nil && from != s.file && (s.impact != untouched || from.change.shows(call.Line)) {
		r.links[from.path] = append(r.links[from.path], s.file.path)
	}
}

func (r *relations) offerCallee(from *file, call code.Call, s *symbol) {
	if !from.change.adds(call.Line) || s.gone || r.offered[s] || s.isMock() || s.file.change.shows(s.SignatureStart) {
		return
	}
	end, lines := s.SignatureEnd, s.End-s.SignatureStart+1
	switch {
	case lines <= maxWholeLines, s.Kind == code.Type && lines <= maxTypeLines:
		end = s.End
	case s.Kind == code.Type:
		// The first line of a type tells nothing that the call does not.
		return
	}
	hunk := from.change.addedBy[call.Line] - 1
	if from.test && r.turns[hunk] >= maxTestCallees {
		return
	}
	r.offers = append(r.offers, offer{calleePriority(from), r.turns[hunk], from.change, hunk, review.Callee, s.file, s.SignatureStart, end})
	r.offered[s] = true
	r.turns[hunk]++
}

// isMock is true of code that only repeats the signatures of other code.
func (s *symbol) isMock() bool { return s.file.test && strings.Contains(s.Name, "Mock") }

func (r *relations) noteCaller(from *file, call code.Call, s *symbol) {
	recursive := from == s.file && !s.gone && s.Start <= call.Line && call.Line <= s.End
	// Of a type whose members change, only a use that sets some of them tells anything.
	idle := s.Kind == code.Type && s.impact == bodyChanged && (from.test || call.Arguments == 0 && call.End == call.Line)
	if !s.affectsCallers() || recursive || idle || from.change.shows(call.Line) {
		return
	}
	if r.callers[s] == nil {
		r.called = append(r.called, s)
	}
	end := min(call.End, call.Line+maxCallLines-1)
	r.callers[s] = append(r.callers[s], offer{callerPriority(s), 0, s.file.change, s.hunk, review.Caller, from, call.Line, end})
}

// offerCallers prefers production code, and one call from each file to many from one.
func (r *relations) offerCallers(s *symbol) {
	callers, perFile := r.callers[s], map[*file]int{}
	for i, o := range callers {
		callers[i].turn = perFile[o.file]
		perFile[o.file]++
	}
	slices.SortStableFunc(callers, func(a, b offer) int {
		return cmp.Or(count(a.file.test)-count(b.file.test), cmp.Compare(a.turn, b.turn))
	})
	for turn, o := range callers[:min(len(callers), callersShown(s))] {
		o.turn = turn
		if o.file.test && s.impact != signatureChanged {
			if turn > 0 {
				return
			}
			o.priority = forTests
		}
		r.offers = append(r.offers, o)
	}
}
