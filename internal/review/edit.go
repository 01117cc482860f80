package review

// Edit is a run of changed lines, as a header of `git diff -U0` gives it. A side
// with no lines starts at the line before the edit.
type Edit struct {
	OldStart int `json:"oldStart"`
	OldLines int `json:"oldLines"`
	NewStart int `json:"newStart"`
	NewLines int `json:"newLines"`
}
