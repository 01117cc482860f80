package review

import "fmt"

// AttentionKind says why something needs a person.
type AttentionKind string

// The kinds of attention.
const (
	AttentionBlocked AttentionKind = "Blocked"
	AttentionFinding AttentionKind = "Finding"
	AttentionTrigger AttentionKind = "Trigger"
	AttentionUnread  AttentionKind = "Unread"
	AttentionDropped AttentionKind = "Dropped"
	AttentionFault   AttentionKind = "Fault"
)

// Attention is one thing that keeps a change from being MergeReady.
type Attention struct {
	Kind    AttentionKind `json:"kind"`
	Message string        `json:"message"`
	Path    string        `json:"path,omitempty"`
	Line    int           `json:"line,omitempty"`
	// Finding is the ID of the finding that it stands for, if any.
	Finding string `json:"finding,omitempty"`
}

// String gives the place, if there is one, and the message.
func (a Attention) String() string {
	switch {
	case a.Path == "":
		return a.Message
	case a.Line == 0:
		return a.Path + ": " + a.Message
	}
	return fmt.Sprintf("%s:%d: %s", a.Path, a.Line, a.Message)
}

func attention(a *Assessment) []Attention {
	var items []Attention
	for i := range a.Findings {
		if f := &a.Findings[i]; f.State == StateOpen && f.Decisive() {
			items = append(items, Attention{Kind: f.attentionKind(), Message: f.Title, Path: f.Path, Line: f.StartLine, Finding: f.ID})
		}
	}
	items = append(items, unread(a.Files)...)
	if n := a.Dropped.Serious; n > 0 {
		items = append(items, Attention{Kind: AttentionDropped, Message: fmt.Sprintf(
			"The model raised %s that could not be tied to the code", Count(n, "serious concern"))})
	}
	for _, source := range a.Sources {
		if source.Fault {
			items = append(items, Attention{Kind: AttentionFault, Message: source.Name + ": " + source.Reason})
		}
	}
	return items
}

func (f *Finding) attentionKind() AttentionKind {
	switch {
	case f.Blocking:
		return AttentionBlocked
	case f.Trigger != "":
		return AttentionTrigger
	}
	return AttentionFinding
}

// unread gives one item for each reason for which files were not read.
func unread(files []Coverage) []Attention {
	var reasons []string
	paths := map[string][]string{}
	for _, file := range files {
		if file.State != FileFailed {
			continue
		}
		if paths[file.Reason] == nil {
			reasons = append(reasons, file.Reason)
		}
		paths[file.Reason] = append(paths[file.Reason], file.Path)
	}
	items := make([]Attention, len(reasons))
	for i, reason := range reasons {
		items[i] = Attention{Kind: AttentionUnread, Message: fmt.Sprintf("No model read %s: %s", Count(len(paths[reason]), "file"), reason)}
		if len(paths[reason]) == 1 {
			items[i].Path, items[i].Message = paths[reason][0], "No model read this file: "+reason
		}
	}
	return items
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
