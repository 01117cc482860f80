// Package lockfile reads which versions of which public packages a lock file pins.
package lockfile

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"assay.dev/assay/internal/checks/osv"
)

// format is one kind of lock file.
type format struct {
	// names are patterns for the file's name, in lower case.
	names     []string
	ecosystem string
	// parse calls add for each package from a registry, and leaves out those from a path or a git repository.
	parse func(text string, add func(name, version string)) error
}

var formats = []format{
	{[]string{"go.mod"}, osv.Go, parseGoMod},
	{[]string{"package-lock.json", "npm-shrinkwrap.json"}, osv.NPM, parsePackageLock},
	{[]string{"yarn.lock"}, osv.NPM, parseYarnLock},
	{[]string{"pnpm-lock.yaml"}, osv.NPM, parsePnpmLock},
	{[]string{"cargo.lock"}, osv.Cargo, parseCargoLock},
	{[]string{"poetry.lock", "uv.lock", "pdm.lock"}, osv.PyPI, parsePythonLock},
	{[]string{"pipfile.lock"}, osv.PyPI, parsePipfileLock},
	{[]string{"*requirements*.txt", "requirements/*.txt"}, osv.PyPI, parseRequirements},
	{[]string{"gemfile.lock", "gems.locked"}, osv.RubyGems, parseGemfileLock},
	{[]string{"composer.lock"}, osv.Packagist, parseComposerLock},
	{[]string{"gradle.lockfile", "*-gradle.lockfile"}, osv.Maven, parseGradleLock},
	{[]string{"packages.lock.json"}, osv.NuGet, parseNuGetLock},
}

func formatOf(file string) *format {
	file = strings.ToLower(file)
	name := path.Base(file)
	inFolder := path.Base(path.Dir(file)) + "/" + name
	for i, f := range formats {
		for _, pattern := range f.names {
			byName, _ := path.Match(pattern, name) // the patterns are well-formed
			byFolder, _ := path.Match(pattern, inFolder)
			if byName || byFolder {
				return &formats[i]
			}
		}
	}
	return nil
}

// Is reports whether Parse knows the file, by its path.
func Is(file string) bool { return formatOf(file) != nil }

// Parse returns a lock file's packages, sorted. Other files have none.
func Parse(file, text string) ([]osv.Package, error) {
	f := formatOf(file)
	if f == nil || strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if strings.HasPrefix(text, "<<<<<<< ") || strings.Contains(text, "\n<<<<<<< ") {
		return nil, errors.New("it has an unresolved merge conflict")
	}
	var packages []osv.Package
	err := f.parse(strings.ReplaceAll(text, "\r\n", "\n"), func(name, version string) {
		version = strings.TrimPrefix(version, "v")
		// A release starts with a digit. A branch, a link or a URL does not, and Maven allows anything.
		p := osv.NewPackage(f.ecosystem, name, version)
		if p.Name != "" && version != "" && ('0' <= version[0] && version[0] <= '9' || f.ecosystem == osv.Maven) {
			packages = append(packages, p)
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(packages, func(a, b osv.Package) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return slices.Compact(packages), nil
}

// Locate returns the number of the line that gives a package's version, or 0. Formats
// differ, but in all of them the version follows the name closely.
func Locate(lines []string, p osv.Package) int {
	name := osv.Fold(p.Ecosystem, p.Name)
	best, bestDistance, named := 0, len(lines), -1
	for i, line := range lines {
		if hasWord(osv.Fold(p.Ecosystem, line), name) {
			named = i
		}
		// A line with a range or a hash only asks for the package.
		if named >= 0 && i-named < bestDistance && pins(line, p.Version) {
			best, bestDistance = i+1, i-named
		}
	}
	return best
}

func pins(line, version string) bool {
	if _, replacement, ok := strings.Cut(line, " => "); ok { // in go.mod
		line = replacement
	}
	at := strings.Index(line, version)
	return at >= 0 && !strings.ContainsAny(line[:at], "^~>") && !strings.Contains(line, "://") &&
		(hasWord(line, version) || hasWord(line, "v"+version) || strings.Contains(line, "("+version+"-")) // a gem's platform
}

func hasWord(line, word string) bool {
	inName := func(i int) bool {
		return 0 <= i && i < len(line) && (unicode.IsLetter(rune(line[i])) || unicode.IsDigit(rune(line[i])) || strings.IndexByte("-_.", line[i]) >= 0)
	}
	for from := 0; from < len(line); from++ {
		at := strings.Index(line[from:], word)
		if at < 0 {
			break
		}
		if from += at; !inName(from-1) && !inName(from+len(word)) {
			return true
		}
	}
	return false
}
