package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Slice is the part of a change that one task reviews.
type Slice struct {
	// Name is also the name of that task: review-1, review-2 and so on.
	Name  string `json:"name"`
	Parts []Part `json:"parts"`
}

// Part is a file's hunks from From up to, but without, To.
type Part struct {
	Path string `json:"path"`
	From int    `json:"from"`
	To   int    `json:"to"`
	// Tokens estimates the part's share of the prompt.
	Tokens int `json:"tokens"`
	// Risk orders the work: higher goes first.
	Risk int `json:"risk,omitempty"`
}

// NewSlices names groups of parts as slices, riskiest first.
func NewSlices(groups [][]Part) []Slice {
	result := make([]Slice, len(groups))
	for i, parts := range groups {
		result[i].Parts = parts
	}
	slices.SortStableFunc(result, func(a, b Slice) int { return cmp.Compare(b.Risk(), a.Risk()) })
	for i := range result {
		result[i].Name = fmt.Sprintf("%s-%d", KindReview, i+1)
	}
	return result
}

// Tokens estimates the slice's share of the prompt.
func (s Slice) Tokens() int {
	total := 0
	for _, part := range s.Parts {
		total += part.Tokens
	}
	return total
}

// Risk is that of the riskiest part.
func (s Slice) Risk() int {
	risk := 0
	for _, part := range s.Parts {
		risk = max(risk, part.Risk)
	}
	return risk
}

// A slice is demanding from that size or that risk on.
const (
	demandingTokens = 8000
	// HighRisk is the Risk of a part with an always-human trigger, or worse.
	HighRisk = 100
)

// Demanding reports whether a deep review gives each of the slice's files a pass of its own.
func (s Slice) Demanding() bool {
	return len(s.Paths()) > 1 && (s.Tokens() >= demandingTokens || s.Risk() >= HighRisk)
}

// Paths lists the slice's files in order, each once.
func (s Slice) Paths() []string {
	var paths []string
	seen := map[string]bool{}
	for _, part := range s.Parts {
		if !seen[part.Path] {
			seen[part.Path] = true
			paths = append(paths, part.Path)
		}
	}
	return paths
}

// ExactCover rejects slices that drop, repeat or invent a file or a hunk.
func ExactCover(files []File, cover []Slice) error {
	parts := map[string][]Part{}
	for i, slice := range cover {
		if want := fmt.Sprintf("%s-%d", KindReview, i+1); slice.Name != want || len(slice.Parts) == 0 {
			return fmt.Errorf("slice %d must be named %s and hold a file", i+1, want)
		}
		for _, part := range slice.Parts {
			parts[part.Path] = append(parts[part.Path], part)
		}
	}
	for _, file := range files {
		if !file.Readable() {
			continue
		}
		if err := tile(file, parts[file.Path]); err != nil {
			return err
		}
		delete(parts, file.Path)
	}
	if len(parts) > 0 {
		return fmt.Errorf("the slices hold %q, which is not a file to review", slices.Min(slices.Collect(maps.Keys(parts))))
	}
	return nil
}

func tile(file File, parts []Part) error {
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.From, b.From) })
	next := 0
	for _, part := range parts {
		switch {
		case part.From < next:
			return fmt.Errorf("the slices repeat part of %q", file.Path)
		case part.From > next:
			return fmt.Errorf("the slices drop part of %q", file.Path)
		case part.To <= part.From || part.To > file.Hunks:
			return fmt.Errorf("the slices invent part of %q", file.Path)
		}
		next = part.To
	}
	if next == 0 || next < file.Hunks {
		return fmt.Errorf("the slices drop part of %q", file.Path)
	}
	return nil
}
