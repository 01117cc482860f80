package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
)

// thread is our comment on a finding.
type thread struct {
	forge.Comment
	marker
}

// Index ties a run's findings to the threads on a pull request, and to the short IDs
// by which people name them. A finding with a thread keeps its short ID across pushes.
type Index struct {
	findings []*review.Judged
	// threads and shortIDs are by the finding's ID.
	threads  map[string]*thread
	shortIDs map[string]string
	// orphans are the threads whose findings the run does not have.
	orphans []*thread
}

// NewIndex takes all of a run's findings, in any order, and all the comments.
func NewIndex(findings []review.Judged, comments []forge.Comment) *Index {
	x := &Index{threads: map[string]*thread{}, shortIDs: map[string]string{}}
	for i := range findings {
		if findings[i].State != review.StateRefuted {
			x.findings = append(x.findings, &findings[i])
		}
	}
	slices.SortFunc(x.findings, func(a, b *review.Judged) int {
		return cmp.Or(cmp.Compare(a.StartLine, b.StartLine), cmp.Compare(a.ID, b.ID))
	})
	var all []*thread
	for _, c := range comments {
		if m := markerOf(c); m.kind == kindFinding {
			all = append(all, &thread{c, m})
		}
	}
	x.pair(all)
	x.name(all)
	return x
}

// likenesses say, surest first, which of several threads on the same code is a finding's.
var likenesses = []func(*review.Judged, *thread) bool{
	func(f *review.Judged, t *thread) bool {
		return t.title == digest(f.Title) && t.state == string(f.State)
	},
	func(f *review.Judged, t *thread) bool { return t.title == digest(f.Title) },
	func(f *review.Judged, t *thread) bool { return t.category == string(f.Category) },
	func(*review.Judged, *thread) bool { return true },
}

// pair gives each finding a thread with its fingerprint, and no thread to two findings.
func (x *Index) pair(all []*thread) {
	byFingerprint, taken := map[string][]*thread{}, map[*thread]bool{}
	for _, t := range all {
		byFingerprint[t.fingerprint] = append(byFingerprint[t.fingerprint], t)
	}
	for _, alike := range likenesses {
		for _, f := range x.findings {
			for _, t := range byFingerprint[f.Fingerprint] {
				if x.threads[f.ID] == nil && !taken[t] && alike(f, t) {
					x.threads[f.ID], taken[t] = t, true
				}
			}
		}
	}
	x.orphans = slices.DeleteFunc(slices.Clone(all), func(t *thread) bool { return taken[t] })
}

// name gives out short IDs: the start of the fingerprint, and a number if that is taken.
func (x *Index) name(all []*thread) {
	taken := map[string]bool{}
	for _, t := range all {
		taken[t.shortID] = true
	}
	for _, f := range x.findings {
		if t := x.threads[f.ID]; t != nil {
			x.shortIDs[f.ID] = t.shortID
			continue
		}
		id := fmt.Sprintf("%.6s", f.Fingerprint)
		for n := 2; taken[id]; n++ {
			id = fmt.Sprintf("%.6s-%d", f.Fingerprint, n)
		}
		x.shortIDs[f.ID], taken[id] = id, true
	}
}

// ShortID is what people call the finding with that ID.
func (x *Index) ShortID(id string) string { return x.shortIDs[id] }

// Named finds the finding with a short or full ID, or is nil.
func (x *Index) Named(word string) *review.Judged {
	word = strings.ToLower(strings.Trim(word, "`:,"))
	for _, f := range x.findings {
		if word == x.shortIDs[f.ID] || word == f.ID {
			return f
		}
	}
	return nil
}

// About finds the finding that a comment is about: ours on it, or anyone's in its
// thread. It is nil if there is none, or if on Gitea several share the line.
func (x *Index) About(c forge.Comment) *review.Judged {
	var found []*review.Judged
	for _, f := range x.findings {
		switch t := x.threads[f.ID]; {
		case t == nil:
		case t.Fragment == c.Fragment:
			return f
		case t.Thread == c.Thread:
			found = append(found, f)
		}
	}
	if len(found) != 1 || slices.ContainsFunc(x.orphans, func(t *thread) bool { return t.Thread == c.Thread }) {
		return nil
	}
	return found[0]
}
