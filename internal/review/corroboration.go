package review

import (
	"slices"
)

// Opinion is a finding that was merged into another, in its own words.
type Opinion struct {
	Source   string   `json:"source"`
	Severity Severity `json:"severity"`
	Scale    string   `json:"scale,omitempty"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Title    string   `json:"title"`
	Body     string   `json:"body"`
}

// MaxOpinions bounds a merge. Findings past it stand alone.
const MaxOpinions = 8

// Corroborated reports whether another reviewer came to the same finding unaided.
func (j *Judged) Corroborated() bool {
	return slices.ContainsFunc(j.Opinions, func(o Opinion) bool { return o.Source != j.Source && unaided(o.Source) && unaided(j.Source) })
}

// merge folds findings that agree, and those that the follow-up named as
// duplicates, into the first of them. The findings come gravest first, so a merge
// never lowers a severity or clears the verdict.
func merge(findings []Finding, duplicates [][]string) []Judged {
	group := map[string]int{}
	for i, ids := range duplicates {
		for _, id := range ids {
			group[id] = i + 1
		}
	}
	var merged []Judged
	seen := map[string]bool{}
	byPath, byGroup := map[string][]int{}, map[int]int{}
	for i := range findings {
		f := &findings[i]
		if seen[f.ID] {
			continue
		}
		seen[f.ID] = true
		if !f.mergeable() {
			merged = append(merged, Judged{Finding: *f})
			continue
		}
		into, found := byGroup[group[f.ID]]
		if k := slices.IndexFunc(byPath[f.Path], func(k int) bool { return merged[k].agrees(f) }); k >= 0 {
			into, found = byPath[f.Path][k], true
		}
		if found && len(merged[into].Opinions) < MaxOpinions {
			merged[into].Opinions = append(merged[into].Opinions, Opinion{f.Source, f.Severity, f.Scale, f.Path, f.StartLine, f.Title, f.Body})
		} else {
			into, merged = len(merged), append(merged, Judged{Finding: *f})
			byPath[f.Path] = append(byPath[f.Path], into)
		}
		if g := group[f.ID]; g > 0 {
			byGroup[g] = into
		}
	}
	return merged
}

// mergeable is false for what no model may make vanish, and for what is refuted.
func (f *Finding) mergeable() bool { return f.Tier == 0 && f.Trigger == "" && !f.Refuted() }

// agrees reports whether f is a further reviewer's word on the same defect.
func (j *Judged) agrees(f *Finding) bool {
	return j.Source != f.Source && j.overlaps(f) && !slices.ContainsFunc(j.Opinions, func(o Opinion) bool { return o.Source == f.Source })
}

// overlaps reports whether two findings are of one kind, and about the same lines.
func (f *Finding) overlaps(g *Finding) bool {
	return f.Path == g.Path && f.Side == g.Side && f.StartLine > 0 && f.StartLine <= g.EndLine && g.StartLine <= f.EndLine &&
		f.Category == g.Category && f.Spec.Type == g.Spec.Type
}

// unaided is false for the author, and for the follow-up, which was told where to look.
func unaided(source string) bool { return source != SourceAuthor && source != string(KindFollowUp) }
