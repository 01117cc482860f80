package review

import (
	"cmp"
	"slices"
)

// Approval is a person's yes to the things that needed their attention.
type Approval struct {
	By string `json:"by"`
	// Items are digests of those things, with the code that they are about.
	Items []string `json:"items"`
}

// Approve records that a person approved what the last review asked them to judge.
func (m *Memory) Approve(by string) { m.Approval = &Approval{By: by, Items: m.Items} }

// standingApproval returns an earlier run's approval, if it covers all that
// needs attention now.
func (s *State) standingApproval(a *Assessment) *Approval {
	approval := s.recall().Approval
	if approval == nil || a.Verdict != NeedsHuman {
		return nil
	}
	for _, item := range a.items() {
		if _, approved := slices.BinarySearch(approval.Items, item); !approved {
			return nil
		}
	}
	return approval
}

// items gives a sorted digest of each thing that needs attention. A finding or an
// unread file is tied to that file's patch, and anything else to the whole change.
func (a *Assessment) items() []string {
	var items, whole []string
	patches := map[string]string{}
	for i := range a.Files {
		file := &a.Files[i]
		patches[file.Path], whole = file.Patch, append(whole, file.Path, file.Patch)
		if file.State == FileFailed {
			items = append(items, Digest("unread", file.Path, file.Patch)[:32])
		}
	}
	change := Digest(whole...)
	for _, item := range a.Attention {
		switch {
		case item.Kind == AttentionUnread:
		case item.Finding != "":
			items = append(items, Digest(item.Finding, cmp.Or(patches[item.Path], change))[:32])
		default:
			items = append(items, Digest(string(item.Kind), item.Message, change)[:32])
		}
	}
	slices.Sort(items)
	return items
}
