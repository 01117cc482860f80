package osv

import (
	"fmt"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// Record is one advisory.
type Record struct {
	ID        string   `json:"id"`
	Aliases   []string `json:"aliases"`
	Summary   string   `json:"summary"`
	Withdrawn string   `json:"withdrawn"`

	Severity []score    `json:"severity"`
	Affected []affected `json:"affected"`
	Specific specific   `json:"database_specific"`
}

type affected struct {
	Package  struct{ Ecosystem, Name string } `json:"package"`
	Versions []string                         `json:"versions"`
	Ranges   []versionRange                   `json:"ranges"`
	Severity []score                          `json:"severity"`
	Specific specific                         `json:"database_specific"`
}

// specific is what each database adds in a shape of its own.
type specific struct {
	Severity      any `json:"severity"`
	Weaknesses    any `json:"cwe_ids"`
	Informational any `json:"informational"`
}

type versionRange struct {
	Type string `json:"type"`
	// Events each have one key: introduced, fixed, last_affected or limit.
	Events []map[string]string `json:"events"`
}

// Names lists the record's ID and its aliases.
func (r *Record) Names() []string { return append([]string{r.ID}, r.Aliases...) }

// Malicious reports whether the package is malware, rather than flawed.
func (r *Record) Malicious() bool {
	weaknesses, _ := r.Specific.Weaknesses.([]any)
	return slices.Contains(weaknesses, any("CWE-506")) ||
		slices.ContainsFunc(r.Names(), func(name string) bool { return strings.HasPrefix(name, "MAL-") })
}

func (a *affected) name() Package {
	// An ecosystem may have a suffix, as in "Maven:https://repo.example.com".
	ecosystem, _, _ := strings.Cut(a.Package.Ecosystem, ":")
	return Package{Ecosystem: ecosystem, Name: a.Package.Name}.Unversioned()
}

// about returns the parts of the record that are about the package.
func (r *Record) about(p Package) []affected {
	name := p.Unversioned()
	return slices.DeleteFunc(slices.Clone(r.Affected), func(a affected) bool { return a.name() != name })
}

// affects reports whether the record applies to the version. It fails if it cannot tell.
func (r *Record) affects(p Package) (bool, error) {
	var unsure error
	for _, a := range r.about(p) {
		if slices.ContainsFunc(a.Versions, func(v string) bool { return strings.TrimPrefix(v, "v") == p.Version }) {
			return true, nil
		}
		for _, span := range a.Ranges {
			inside, _, err := span.locate(p)
			if inside {
				return true, nil
			}
			// A list of the affected versions settles what an unreadable range cannot.
			if err != nil && len(a.Versions) == 0 {
				unsure = fmt.Errorf("cannot tell whether %s applies to %s %s: %w", r.ID, p.Name, p.Version, err)
			}
		}
	}
	return false, unsure
}

// Fixed returns the version that ends the range which the package is in, if there is one.
func (r *Record) Fixed(p Package) string {
	fix := ""
	for _, a := range r.about(p) {
		for _, span := range a.Ranges {
			if inside, fixed, _ := span.locate(p); inside {
				fix = Later(p.Ecosystem, fix, fixed)
			}
		}
	}
	return fix
}

// Later returns the later of two versions. One that cannot be read counts as the earlier.
func Later(ecosystem, a, b string) string {
	first, firstErr := parseVersion(ecosystem, a)
	second, secondErr := parseVersion(ecosystem, b)
	if a == "" || firstErr != nil || b != "" && secondErr == nil && first.Compare(second) < 0 {
		return b
	}
	return a
}

type event struct {
	kind, text string
	// version is nil for the "0" that comes before every version.
	version *semver.Version
}

// locate says whether a version is inside the range, and which fix comes next.
func (span versionRange) locate(p Package) (inside bool, fixed string, err error) {
	if span.Type != "ECOSYSTEM" && span.Type != "SEMVER" {
		return false, "", nil // a range of commits says nothing about a release
	}
	version, err := parseVersion(p.Ecosystem, p.Version)
	if err != nil {
		return false, "", err
	}
	events, err := span.sorted(p.Ecosystem)
	if err != nil {
		return false, "", err
	}
	limited, below := false, false
	for _, e := range events {
		order := version.Compare(e.version)
		switch {
		case e.kind == "limit":
			limited, below = true, below || e.version == nil || order < 0
		case e.kind == "introduced" && order >= 0:
			inside = true
		case e.kind == "fixed" && order >= 0, e.kind == "last_affected" && order > 0:
			inside = false
		case e.kind == "fixed" && fixed == "":
			fixed = e.text
		}
	}
	return inside && (below || !limited), fixed, nil
}

// sorted orders the events, which a record need not do.
func (span versionRange) sorted(ecosystem string) ([]event, error) {
	var events []event
	for _, entry := range span.Events {
		for kind, text := range entry {
			e := event{kind: kind, text: text}
			if (kind != "introduced" || text != "0") && text != "*" {
				var err error
				if e.version, err = parseVersion(ecosystem, text); err != nil {
					return nil, err
				}
			}
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.version.Compare(b.version) })
	return events, nil
}
