package review

import (
	"slices"
)

// Plan is what prepare decided. It is recorded before any model is called.
type Plan struct {
	// Key is a digest of all that went into the plan. Its evidence is stored under it.
	Key     string  `json:"key"`
	Commits Commits `json:"commits"`
	// Files lists every changed file, by path.
	Files []File `json:"files"`
	// Slices covers every readable file exactly once, riskiest first.
	Slices []Slice `json:"slices,omitempty"`
	// Findings are those of the built-in checks, and the author's own.
	Findings []Finding `json:"findings,omitempty"`
	// Notes are the author's context, masked.
	Notes []Note `json:"notes,omitempty"`
	// Surfaces are what the change removes or alters that other repositories may use.
	Surfaces []Surface `json:"surfaces,omitempty"`
	// SpecKey is a digest of the specifications to hold the change against, if there are any.
	SpecKey  string   `json:"specKey,omitempty"`
	Manifest []Source `json:"manifest"`
	Rigor    Rigor    `json:"rigor"`
	// RigorFrom says who chose the rigor.
	RigorFrom RigorOrigin `json:"rigorFrom"`
}

// Commits pins a change, which runs from MergeBase to Head. Rules come from Base.
type Commits struct {
	Base      string `json:"base"`
	Head      string `json:"head"`
	MergeBase string `json:"mergeBase"`
	// Uncommitted is true if the change also holds work on top of Head.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// File is one changed file in a Plan.
type File struct {
	Path    string     `json:"path"`
	OldPath string     `json:"oldPath,omitempty"`
	Change  ChangeKind `json:"change"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	// Hunks is how many hunks the file's Document has.
	Hunks int `json:"hunks,omitempty"`
	// Edits are the runs of changed lines, from which a forge's hunks follow.
	Edits []Edit `json:"edits,omitempty"`
	// Patch is a digest of the file's change before masking, without its line numbers
	// or its name. Key is a digest of all that a reviewer is shown for the file.
	Patch string `json:"patch,omitempty"`
	Key   string `json:"key,omitempty"`
	// Skipped says why the file needs no reading: it is binary, say.
	Skipped string `json:"skipped,omitempty"`
	// Unreadable says why a file that needs reading cannot be read.
	Unreadable string `json:"unreadable,omitempty"`
}

// Readable reports whether the file belongs in a slice.
func (f File) Readable() bool { return f.Skipped == "" && f.Unreadable == "" }

// Availability says how much of a source of evidence prepare could get.
type Availability string

// The availabilities.
const (
	Available Availability = "Available"
	Partial   Availability = "Partial"
	Missing   Availability = "Missing"
)

// Source is one entry of the evidence manifest.
type Source struct {
	Name   string       `json:"name"`
	State  Availability `json:"state"`
	Reason string       `json:"reason,omitempty"`
	// Required keeps the reviewer from running while the source is Missing.
	Required bool `json:"required,omitempty"`
	// Fault marks a source that was meant to be there and broke, such as a check
	// that could not run. Its silence is not a clean result, so it needs a person.
	Fault bool `json:"fault,omitempty"`
}

// Fault discloses a source that broke.
func Fault(name string, cause error) Source {
	return Source{Name: name, State: Missing, Reason: Clip(cause.Error(), MaxMessage), Fault: true}
}

// Reusable reports whether the plan may be cached. One with a fault may not,
// since the next attempt could do better.
func (p *Plan) Reusable() bool {
	return !slices.ContainsFunc(p.Manifest, func(s Source) bool { return s.Fault })
}

// missingSource returns a required source that is missing, or nil.
func (p *Plan) missingSource() *Source {
	for i, source := range p.Manifest {
		if source.Required && source.State == Missing {
			return &p.Manifest[i]
		}
	}
	return nil
}
