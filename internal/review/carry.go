package review

import (
	"slices"
)

// withCarried joins this run's findings with those of the series, so that each
// defect shows once, under the identity and the triage that it had.
func (s *State) withCarried(fresh []Judged, files []Coverage) []Judged {
	carried := s.recall().Findings
	if len(carried) == 0 {
		return fresh
	}
	unclaimed, coverage := map[string][]int{}, map[string]*Coverage{}
	for i := range fresh {
		unclaimed[fresh[i].Path] = append(unclaimed[fresh[i].Path], i)
	}
	for i := range files {
		coverage[files[i].Path] = &files[i]
	}
	var rest []Judged
	for i := range carried {
		c := &carried[i]
		here := Identify(c.Finding).Fingerprint
		if k := slices.IndexFunc(unclaimed[c.Path], func(k int) bool { return c.repeatedBy(&fresh[k].Finding, here) }); k >= 0 {
			c.join(&fresh[unclaimed[c.Path][k]])
			unclaimed[c.Path] = slices.Delete(unclaimed[c.Path], k, k+1)
		} else if alone, shows := s.unrepeated(c, coverage[c.Path]); shows {
			rest = append(rest, alone)
		}
	}
	// A finding that moved keeps its old ID, which a new one at its old place would get too.
	all, taken := slices.Concat(rest, fresh), map[string]bool{}
	for _, inherited := range []bool{true, false} {
		for i := range all {
			for f := &all[i]; f.Carried == inherited; f.ID = Digest(f.ID)[:len(f.ID)] {
				if !taken[f.ID] {
					taken[f.ID] = true
					break
				}
			}
		}
	}
	return all
}

// repeatedBy reports whether f says the same again. here is the carried
// finding's fingerprint at its present place.
func (c *Carried) repeatedBy(f *Finding, here string) bool {
	switch {
	case c.Tier != f.Tier || c.Trigger != f.Trigger || c.State == StateRefuted || f.Refuted():
		return false
	case c.Tier != 0:
		return f.Fingerprint == here
	}
	return c.overlaps(f) || f.Fingerprint == here && c.Category == f.Category
}

// join makes one finding of a carried one and its repetition.
func (c *Carried) join(f *Judged) {
	graver := f.Blocking && !c.Blocking || f.Decisive() && !c.Decisive() ||
		slices.Index(Severities, f.Severity) < slices.Index(Severities, c.Severity)
	switch {
	case graver:
		// Nobody has judged it at this weight, so it is open, but it is still the same thread.
		f.Fingerprint = c.Fingerprint
	case c.Tier == 0 && !c.Stale:
		*f = c.Judged
		f.Carried = true
	default:
		f.ID, f.Fingerprint, f.Carried = c.ID, c.Fingerprint, true
		if c.triageHolds() {
			f.Triage = c.Triage
		}
	}
}

// triageHolds is false where a quote stands for more than itself: a mask hides
// which secret it is, and a trigger is about all of its file's change.
func (c *Carried) triageHolds() bool {
	return !c.Touched || !c.Decisive() || c.Tier == 0 && c.Trigger == ""
}

// unrepeated says what becomes of a carried finding that this run has not made again.
func (s *State) unrepeated(c *Carried, file *Coverage) (f Judged, shows bool) {
	f = c.Judged
	f.Carried = true
	if !c.triageHolds() {
		f.Triage = Triage{}
	}
	fixed := c.Gone && (file == nil || file.State == FileReviewed && !file.Reused)
	if c.Tier != 0 {
		// A check says all that it has to say in every run.
		ran, failed := s.checked(c.Source)
		if !ran {
			return f, false
		}
		fixed = !failed
	}
	if !fixed {
		return f, true
	}
	f.State, f.Triage, f.Stale = StateFixed, Triage{}, false
	f.StartLine, f.EndLine, f.Replacement = 0, 0, nil
	return f, c.State != StateDismissed
}

// checked reports whether the check of that name is over in this run, and whether it broke.
func (s *State) checked(source string) (ran, failed bool) {
	for _, lane := range Lanes(&s.Settings, s.Plan()) {
		if s.Settings.Source(&lane) == source {
			record, recorded := s.Records[lane.Name]
			return recorded, record.Result == nil || !record.Result.whole()
		}
	}
	return true, !s.Plan().Reusable()
}
