package review

import (
	"slices"
	"strings"
)

// Recall is what a run takes over from its series' memory. It is recorded with the plan.
type Recall struct {
	// Reused are the files that need no reading, and Slices what remains of the plan's.
	Reused []string `json:"reused,omitempty"`
	Slices []Slice  `json:"slices,omitempty"`
	// Lanes are those whose last results still hold.
	Lanes     []string  `json:"lanes,omitempty"`
	Findings  []Carried `json:"findings,omitempty"`
	Summaries []string  `json:"summaries,omitempty"`
	Approval  *Approval `json:"approval,omitempty"`
}

// Carried is a remembered finding, at its place in this change.
type Carried struct {
	Judged
	// Gone is true if its quote is no longer there.
	Gone bool `json:"gone,omitempty"`
	// Touched is true if its file's patch is not the same.
	Touched bool `json:"touched,omitempty"`
}

func (s *State) recall() *Recall {
	if recall := s.Records[string(KindPrepare)].Recall; recall != nil {
		return recall
	}
	return &Recall{}
}

// recollect lays a memory over a plan. documents are those of m.concerns(plan).
func (m *Memory) recollect(settings *Settings, plan *Plan, documents []Document) *Recall {
	if m == nil {
		return nil
	}
	r, reused := &Recall{Approval: m.Approval}, map[string]bool{}
	for _, file := range plan.Files {
		if reading := m.Files[file.Path].Reading; reading != "" && reading == settings.reading(file.Key) && file.Readable() {
			r.Reused, reused[file.Path] = append(r.Reused, file.Path), true
		}
	}
	// What was said of the whole stands while most of it does.
	if len(reused) > len(m.Files)/2 {
		r.Summaries = m.Summaries
	}
	r.Slices = repack(plan.Slices, reused, settings.SliceTokens)
	for _, lane := range Lanes(settings, plan) {
		if m.Lanes[lane.Name] == settings.laneReading(&lane, plan) {
			r.Lanes = append(r.Lanes, lane.Name)
		}
	}
	files := indexFiles(plan.Files)
	for i := range m.Findings {
		if c := m.carry(&m.Findings[i], files, documents); c.State != StateRefuted || reused[c.Path] && !c.Stale {
			r.Findings = append(r.Findings, c)
		}
	}
	return r
}

// concerns gives the files in which a remembered finding may be now.
func (m *Memory) concerns(plan *Plan) Slice {
	if m == nil {
		return Slice{}
	}
	files, paths, strayed := indexFiles(plan.Files), map[string]bool{}, false
	for i := range m.Findings {
		path := m.Findings[i].Path
		_, stayed := files[path]
		paths[path], strayed = true, strayed || !stayed
	}
	return plan.narrowed(func(path string) bool {
		_, known := m.Files[path]
		return paths[path] || strayed && !known
	})
}

// carry finds a remembered finding again by its quote, and never by a guess.
func (m *Memory) carry(was *Remembered, files map[string]File, documents []Document) Carried {
	_, stayed := files[was.Path]
	var places []Anchor
	for i := range documents {
		// A file that has left the change may have been renamed to one that is new to it.
		if _, known := m.Files[documents[i].Path]; documents[i].Path == was.Path || !stayed && !known {
			places = append(places, documents[i].refind(was.Anchor)...)
		}
	}
	c := Carried{Judged: was.Judged, Gone: len(places) == 0}
	samePatch := func(path string) bool { return files[path].Patch == m.Files[was.Path].Patch }
	if len(places) > 1 {
		places = slices.DeleteFunc(places, func(a Anchor) bool {
			return was.Stale || !samePatch(a.Path) || files[a.Path].offset(a.Side, a.StartLine) != was.Offset
		})
	}
	switch {
	case len(places) == 1:
		if places[0].Quote != was.Quote {
			c.Replacement = nil // it was written for other white space
		}
		c.Anchor, c.Stale = places[0], false
	case was.Quote != "":
		c.StartLine, c.EndLine, c.Replacement, c.Stale = 0, 0, nil, true
	}
	c.Touched = !samePatch(c.Path)
	return c
}

// refind lists the places where an anchor's code stands. While its declaration is
// still there, the same code in another declaration is not that code.
func (d *Document) refind(a Anchor) []Anchor {
	version := d.Version(a.Side)
	quote, clipped := strings.CutSuffix(a.Quote, clipMark)
	declared := slices.ContainsFunc(version.Declarations, func(decl Declaration) bool { return decl.Name == a.Declaration })
	shown := d.shown(a.Side)
	var places []Anchor
	for _, s := range findQuote(version.Lines, quote) {
		place := d.At(a.Side, s.start, s.end)
		if (s.whole || clipped) && (!declared || place.Declaration == a.Declaration) && (a.Side == Head || s.visibility(shown) == changed) {
			places = append(places, place)
		}
	}
	return places
}

// repack drops the reused files, and joins what remains of neighbouring slices
// where it fits, since each slice pays for the instructions anew.
func repack(planned []Slice, reused map[string]bool, limit int) []Slice {
	if len(reused) == 0 {
		return planned
	}
	var groups [][]Part
	room := 0
	for _, slice := range planned {
		slice.Parts = slices.DeleteFunc(slices.Clone(slice.Parts), func(p Part) bool { return reused[p.Path] })
		if len(slice.Parts) == 0 {
			continue
		}
		if len(groups) == 0 || slice.Tokens() > room {
			groups, room = append(groups, nil), limit
		}
		groups[len(groups)-1], room = append(groups[len(groups)-1], slice.Parts...), room-slice.Tokens()
	}
	return NewSlices(groups)
}
