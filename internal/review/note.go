package review

// Note is the author's context. It is shown beside findings and changes none of them.
type Note struct {
	By   string `json:"by,omitempty"`
	Text string `json:"text"`
	// Finding is the ID of the finding that it is about, or else Path is the file.
	// With neither, it is about the whole change.
	Finding string `json:"finding,omitempty"`
	Path    string `json:"path,omitempty"`
}

// annotate gives each finding its notes, and returns those that are about none.
func annotate(findings []Judged, notes []Note) (rest []Note) {
	for _, note := range notes {
		placed := false
		for i := range findings {
			if f := &findings[i]; note.Finding == f.ID || note.Finding == "" && note.Path != "" && note.Path == f.Path {
				f.Notes, placed = append(f.Notes, note), true
			}
		}
		if !placed && note.Finding == "" {
			rest = append(rest, note)
		}
	}
	return rest
}
