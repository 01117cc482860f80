package review

import (
	"slices"
	"strings"
)

// Account is a reviewer's statement of what it looked at. It is owed even when
// the reviewer found nothing, because silence may mean that it did not look.
type Account struct {
	// Files are the paths that it read.
	Files []string
	// BlastRadius says what else the change affects.
	BlastRadius string
	// Tests says whether tests cover the change.
	Tests string
	// GuardSymmetry says whether sibling paths have the same checks.
	GuardSymmetry string
}

// Gaps is the completeness gate. It returns the paths and the topics that the
// account leaves out. While a topic is missing, no file counts as reviewed.
func (a Account) Gaps(paths []string) (files, topics []string) {
	for _, path := range paths {
		if !slices.Contains(a.Files, path) {
			files = append(files, path)
		}
	}
	for _, topic := range [][2]string{{"blast radius", a.BlastRadius}, {"tests", a.Tests}, {"guard symmetry", a.GuardSymmetry}} {
		if strings.TrimSpace(topic[1]) == "" {
			topics = append(topics, topic[0])
		}
	}
	return files, topics
}
