package review

// Edit is a run of changed lines, as a header of `git diff -U0` gives it. A side
// with no lines starts at the line before the edit.
type Edit struct {
	OldStart int `json:"oldStart"`
	OldLines int `json:"oldLines"`
	NewStart int `json:"newStart"`
	NewLines int `json:"newLines"`
}

// offset counts the file's changed lines on one side that come before a line.
func (f File) offset(side Side, line int) int {
	count := 0
	for _, edit := range f.Edits {
		start, lines := edit.NewStart, edit.NewLines
		if side == Base {
			start, lines = edit.OldStart, edit.OldLines
		}
		count += min(max(line-start, 0), lines)
	}
	return count
}
