// Package osv looks packages up in OSV, the open database of vulnerabilities,
// through its API or in a copy of it.
package osv

import (
	"strings"

	"deps.dev/util/semver"
)

// The ecosystems, as OSV spells them.
const (
	Go        = "Go"
	NPM       = "npm"
	Cargo     = "crates.io"
	PyPI      = "PyPI"
	RubyGems  = "RubyGems"
	Packagist = "Packagist"
	Maven     = "Maven"
	NuGet     = "NuGet"
)

// Package is one version of a package.
type Package struct{ Ecosystem, Name, Version string }

// NewPackage spells the name as OSV's API expects it.
func NewPackage(ecosystem, name, version string) Package {
	if ecosystem == PyPI {
		name = Fold(ecosystem, name)
	}
	return Package{ecosystem, name, version}
}

// Fold removes the differences of spelling that an ecosystem ignores in names.
func Fold(ecosystem, name string) string {
	switch ecosystem {
	case PyPI:
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
	case NuGet, Packagist:
		return strings.ToLower(name)
	}
	return name
}

// Unversioned is the same for every version and spelling of a package.
func (p Package) Unversioned() Package {
	return Package{Ecosystem: p.Ecosystem, Name: Fold(p.Ecosystem, p.Name)}
}

// parseVersion reads a version so that it compares by its ecosystem's rules.
func parseVersion(ecosystem, version string) (*semver.Version, error) {
	switch ecosystem {
	case PyPI:
		return semver.PyPI.Parse(version)
	case RubyGems:
		return semver.RubyGems.Parse(version)
	case Maven:
		return semver.Maven.Parse(version)
	case NuGet:
		return semver.NuGet.Parse(version)
	case Packagist:
		// Composer's 2.4.3-p1 follows 2.4.3, and its beta10 follows beta9, as Maven's service packs and betas do.
		return semver.Maven.Parse(strings.NewReplacer("-patch", "-sp", "-pl", "-sp", "-p", "-sp").Replace(strings.TrimPrefix(version, "v")))
	}
	return semver.NPM.Parse(version) // OSV writes Go's versions without the v, which makes all three plain SemVer
}
