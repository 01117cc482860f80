package rules

import (
	_ "embed"
	"slices"
	"sync"
)

// Checklist is something that a reviewer is told to look for: a practice, or a class
// of defect that once escaped review.
type Checklist struct {
	Name, Revision, Text string
	// Paths and Pattern say which changes it is for. The pattern is tried on added and removed lines.
	Paths   paths
	Pattern Expression
	// Needs names the sources of evidence without which it cannot be judged.
	Needs []string
}

// Applies reports whether the checklist is for a file with those changed lines.
func (c *Checklist) Applies(path string, changed func() string) bool {
	return c.Paths.cover(path) && (c.Pattern.Regexp == nil || c.Pattern.MatchString(changed()))
}

//go:embed catalogue.yaml
var catalogueText []byte

var catalogue = sync.OnceValue(func() []Checklist {
	bundled, err := Parse(catalogueText)
	if err != nil {
		panic(err) // a test parses it
	}
	return bundled.file.Practices.Add
})

// Practices returns the bundled ones that the rules neither switch off nor replace, and the rules' own.
func (r *Rules) Practices() []Checklist {
	own := r.file.Practices
	kept := slices.DeleteFunc(slices.Clone(catalogue()), func(bundled Checklist) bool {
		return slices.Contains(own.Disable, bundled.Name) || slices.ContainsFunc(own.Add, func(c Checklist) bool { return c.Name == bundled.Name })
	})
	return append(kept, own.Add...)
}

// Misses returns the ledger of defects that once escaped review.
func (r *Rules) Misses() []Checklist { return r.file.Misses }
