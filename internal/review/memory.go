package review

import (
	"slices"
	"strings"
)

// MemoryVersion is the format of a Memory.
const MemoryVersion = 1

// Memory is what a series keeps of its last review, so that the next one pays
// for nothing twice and says nothing twice.
type Memory struct {
	Version int `json:"version"`
	// Head is the commit that was reviewed.
	Head  string                `json:"head"`
	Files map[string]FileMemory `json:"files,omitempty"`
	// Lanes holds, for each lane that asks a model, a digest of all that it read.
	Lanes     map[string]string `json:"lanes,omitempty"`
	Findings  []Remembered      `json:"findings,omitempty"`
	Summaries []string          `json:"summaries,omitempty"`
	// Items are digests of all that needed a person's attention.
	Items    []string  `json:"items,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
}

// FileMemory is a changed file of the last review.
type FileMemory struct {
	Patch string `json:"patch"`
	// Reading is a digest of all that went into its review, or empty if it must be read again.
	Reading string `json:"reading,omitempty"`
}

// Remembered is a finding of the last review.
type Remembered struct {
	Judged
	// Offset is how many changed lines come before it in its file. While the patch
	// is the same, that tells apart two places with the same code.
	Offset int `json:"offset,omitempty"`
}

// maxRemembered bounds a memory's findings. A file whose findings do not all fit is read again.
const maxRemembered = 500

// Remember returns the memory that a run leaves, or nil if it has no verdict.
// approver names who approved its verdict gate, if someone did.
func Remember(s *State, approver string) *Memory {
	a := Assess(s)
	if a.Verdict == "" {
		return nil
	}
	m := &Memory{
		Version: MemoryVersion, Head: s.Plan().Commits.Head, Files: map[string]FileMemory{}, Lanes: map[string]string{},
		Summaries: s.Summaries(), Items: a.items(), Approval: s.recall().Approval,
	}
	if approver != "" {
		m.Approve(approver)
	}
	files, doubtful := indexFiles(s.Plan().Files), s.doubtful()
	for i := range a.Findings {
		switch f := a.Findings[i]; {
		case f.State == StateFixed:
		case len(m.Findings) == maxRemembered:
			doubtful[f.Path] = true
		default:
			f.Notes = nil
			m.Findings = append(m.Findings, Remembered{Judged: f, Offset: files[f.Path].offset(f.Side, f.StartLine)})
		}
	}
	for i := range a.Files {
		c := &a.Files[i]
		remembered := FileMemory{Patch: c.Patch}
		if c.State == FileReviewed && !doubtful[c.Path] {
			remembered.Reading = s.Settings.reading(c.Key)
		}
		m.Files[c.Path] = remembered
	}
	for _, lane := range Lanes(&s.Settings, s.Plan()) {
		result := s.Records[lane.Name].Result
		whole := slices.Contains(s.recall().Lanes, lane.Name) || result != nil && result.whole()
		if whole && lane.Kind.AsksModel() && len(m.Findings) < maxRemembered {
			m.Lanes[lane.Name] = s.Settings.laneReading(&lane, s.Plan())
		}
	}
	return m
}

// doubtful lists the files whose review left something open that only reading
// them again can bring back: a lost claim, a reviewer that failed, an unchecked alert.
func (s *State) doubtful() map[string]bool {
	paths := map[string]bool{}
	followUp := s.Records[string(KindFollowUp)].Result
	for _, slice := range s.Slices() {
		result := s.Records[slice.Name].Result
		if result != nil && (result.doubts() || len(result.Alerts) > 0 && (followUp == nil || !followUp.whole())) {
			for _, part := range slice.Parts {
				paths[part.Path] = true
			}
		}
	}
	return paths
}

func (r *Result) doubts() bool {
	return r.Dropped.Serious > 0 || slices.ContainsFunc(r.Sources, func(s Source) bool { return s.State != Available })
}

func (r *Result) whole() bool { return !r.doubts() && r.Unread() == nil }

// reading is a digest of a review of content with that key, under these settings.
func (s *Settings) reading(key string) string {
	if key == "" {
		return ""
	}
	return Digest(s.Revision, key)[:32]
}

func (s *Settings) laneReading(lane *Task, plan *Plan) string {
	files, parts := indexFiles(plan.Files), []string{plan.SpecKey}
	if program := s.Program(lane); program != nil {
		parts = append(parts, program.Image, strings.Join(program.Command, "\x00"))
	}
	for _, path := range slices.Sorted(slices.Values(lane.Slice.Paths())) {
		parts = append(parts, path, files[path].Key)
	}
	return s.reading(Digest(parts...))
}

// Find returns the remembered finding with that ID, or nil.
func (m *Memory) Find(id string) *Judged {
	for i := range m.Findings {
		if m.Findings[i].ID == id {
			return &m.Findings[i].Judged
		}
	}
	return nil
}

// indexFiles finds a file by its path.
func indexFiles(files []File) map[string]File {
	index := make(map[string]File, len(files))
	for _, file := range files {
		index[file.Path] = file
	}
	return index
}
