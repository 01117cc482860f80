package checks

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay.dev/assay/internal/checks/lockfile"
	"assay.dev/assay/internal/checks/osv"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

const (
	sourceDependencies = "dependencies"
	// maxDependencyFindings bounds the findings about vulnerable packages, and separately those about malicious ones.
	maxDependencyFindings = 50
)

// dependency is a version of a package that a lock file newly pins.
type dependency struct {
	osv.Package
	file File
	// before are the versions that the base pinned.
	before []osv.Package
}

func checkDependencies(ctx context.Context, change *Change) (result, error) {
	source := review.Source{Name: sourceDependencies, State: review.Available}
	if !slices.ContainsFunc(change.Files, isLockFile) {
		return result{sources: []review.Source{source}}, nil
	}
	if change.Settings.Advisories == (review.Advisories{}) {
		source.State = review.Missing
		source.Reason = "lock files changed, and no feed of advisories is configured; set advisories in the profile to look them up"
		return result{sources: []review.Source{source}}, nil
	}
	added, fault := addedDependencies(ctx, change)
	var findings []review.Finding
	if len(added) > 0 {
		advisories, err := osv.Lookup(ctx, change.Settings.Advisories, versionsOf(added))
		if err != nil {
			fault = errors.Join(fmt.Errorf("the lookup failed; check advisories in the profile: %w", err), fault)
		}
		findings = vulnerable(added, advisories)
	}
	if fault != nil {
		source.State, source.Fault, source.Reason = review.Missing, true, strings.ReplaceAll(fault.Error(), "\n", "; ")
	}
	return result{findings: findings, sources: []review.Source{source}}, nil
}

// isLockFile leaves out fixtures, which are often vulnerable or broken on purpose.
func isLockFile(file File) bool {
	return file.Change != review.Deleted && file.HeadMode != git.ModeLink && lockfile.Is(file.Path) && !fixturePath.MatchString(file.Path)
}

// addedDependencies compares folder by folder, so that a move to another package manager adds nothing.
func addedDependencies(ctx context.Context, change *Change) ([]dependency, error) {
	type key struct {
		folder string
		name   osv.Package
	}
	before := map[key][]osv.Package{}
	for _, file := range change.Files {
		if old := file.basePath(); file.Change != review.Added && lockfile.Is(old) {
			// If the base cannot be read, every package counts as new, which hides nothing.
			packages, _ := readLockFile(ctx, old, file.RawBase, change.ReadBase)
			for _, p := range packages {
				k := key{path.Dir(file.Path), p.Unversioned()}
				before[k] = append(before[k], p)
			}
		}
	}
	var added []dependency
	var faults []error
	for _, file := range change.Files {
		if !isLockFile(file) {
			continue
		}
		packages, err := readLockFile(ctx, file.Path, file.RawHead, change.ReadHead)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s cannot be read, so its packages were not looked up; write it again with its tool: %w", file.Path, err))
		}
		for _, p := range packages {
			if old := before[key{path.Dir(file.Path), p.Unversioned()}]; !slices.Contains(old, p) {
				added = append(added, dependency{Package: p, file: file, before: old})
			}
		}
	}
	return added, errors.Join(faults...)
}

func readLockFile(ctx context.Context, name, text string, read func(context.Context, string) ([]byte, error)) ([]osv.Package, error) {
	if text == "" { // a file that is oversized or looks binary comes without its text
		data, err := read(ctx, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(data, 0) {
			return nil, errors.New("it is not text")
		}
		text = string(data)
	}
	return lockfile.Parse(name, text)
}

// versionsOf lists each new version, and the versions that it replaces, once.
func versionsOf(added []dependency) []osv.Package {
	var versions []osv.Package
	seen := map[osv.Package]bool{}
	for _, d := range added {
		for _, p := range append([]osv.Package{d.Package}, d.before...) {
			if !seen[p] {
				seen[p], versions = true, append(versions, p)
			}
		}
	}
	return versions
}
