package review

import "slices"

// FileState says what became of a changed file.
type FileState string

// The states of a file. None is Pending once there is a verdict.
const (
	FilePending  FileState = "Pending"
	FileReviewed FileState = "Reviewed"
	// FileSkipped is a file that needs no reading.
	FileSkipped FileState = "Skipped"
	// FileFailed is a file that needed reading and was not read.
	FileFailed FileState = "Failed"
)

// Coverage is a changed file, and what became of it.
type Coverage struct {
	File
	State  FileState
	Reason string
	// Reused is true if an earlier run of the series did the reading.
	Reused bool
}

// blocked reports whether a deterministic check stops the review before it starts.
func (s *State) blocked() bool {
	stoppers := appendIf(nil, s.upFront(), func(f *Finding) bool { return f.Tier == Deterministic && f.Blocking })
	return len(stoppers) > 0 && slices.ContainsFunc(s.judge(stoppers, nil), func(f Judged) bool {
		return f.Tier == Deterministic && f.Blocking && f.State == StateOpen
	})
}

// unreviewed says why no model reads the planned change, or is nil if one does.
func (s *State) unreviewed() *Coverage {
	if s.blocked() {
		return &Coverage{State: FileSkipped, Reason: "a check blocks the change, so no model was called"}
	}
	if !s.Settings.HasModel() {
		return &Coverage{State: FileFailed, Reason: "no model is configured"}
	}
	if source := s.Plan().missingSource(); source != nil {
		return &Coverage{State: FileFailed, Reason: "the reviewer requires " + source.Name + ", which is missing: " + source.Reason}
	}
	return nil
}

// coverage accounts for every changed file. A file is Reviewed only if each
// slice that holds a part of it says so.
func (s *State) coverage() []Coverage {
	unreviewed, reused := s.unreviewed(), s.reused()
	read := map[string]Coverage{}
	for _, slice := range s.Slices() {
		for path, c := range s.sliceCoverage(slice) {
			if before := read[path].State; before != FileFailed && (before != FilePending || c.State == FileFailed) {
				read[path] = c
			}
		}
	}
	files := make([]Coverage, len(s.Plan().Files))
	for i, file := range s.Plan().Files {
		c, sliced := read[file.Path]
		switch {
		case file.Skipped != "":
			c = Coverage{State: FileSkipped, Reason: file.Skipped}
		case file.Unreadable != "":
			c = Coverage{State: FileFailed, Reason: file.Unreadable}
		case reused[file.Path]:
			c = Coverage{State: FileReviewed, Reused: true}
		case !sliced:
			c = Coverage{State: FileFailed, Reason: "no slice holds the file"}
		case c.State == FilePending && unreviewed != nil:
			c = *unreviewed
		}
		c.File = file
		files[i] = c
	}
	return files
}

func (s *State) sliceCoverage(slice Slice) map[string]Coverage {
	record, recorded := s.Records[slice.Name]
	unmentioned := Coverage{State: FilePending}
	switch {
	case record.Failure != nil:
		unmentioned = Coverage{State: FileFailed, Reason: record.Failure.Message}
	case recorded:
		unmentioned = Coverage{State: FileFailed, Reason: "the review left the file out"}
	}
	files := map[string]Coverage{}
	for _, part := range slice.Parts {
		files[part.Path] = unmentioned
	}
	if record.Result == nil {
		return files
	}
	for _, reading := range record.Result.Files {
		files[reading.Path] = Coverage{State: FileReviewed}
		if reading.Failure != nil {
			files[reading.Path] = Coverage{State: FileFailed, Reason: reading.Failure.Message}
		}
	}
	return files
}
