package checks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"assay.dev/assay/internal/review"
)

var (
	changelogs = []string{"CHANGELOG.md", "CHANGELOG", "CHANGELOG.rst", "CHANGES.md", "CHANGES.rst", "HISTORY.md"}
	announces  = regexp.MustCompile(`(?i)(^|/)(changelog|changes|history|news|version|\.changeset|release-?notes)[^/]*(/|$)`)
	versioned  = regexp.MustCompile(`(?i)^\s*(const )?["<]?version"?\s*[:=>]`)
)

// checkChangelog stands in for a search of consumers, where the profile names none:
// a project that keeps a changelog should tell them there.
func checkChangelog(ctx context.Context, change *Change) (result, error) {
	if !change.Settings.Consumers.Enabled || change.Settings.Consumers.Named() {
		return result{}, nil
	}
	kept := slices.IndexFunc(changelogs, func(name string) bool {
		_, err := change.ReadBase(ctx, name)
		return !errors.Is(err, fs.ErrNotExist)
	})
	if kept < 0 || slices.ContainsFunc(change.Files, announcesRelease) {
		return result{}, nil
	}
	surfaces := Surfaces(change)
	if len(surfaces) == 0 {
		return result{}, nil
	}
	first := &surfaces[0]
	return result{findings: []review.Finding{{
		Anchor: first.Anchor, Rule: "changelog", Severity: review.Suggestion, Category: review.Documentation,
		Title: "A change that may break users is not in the changelog",
		Body: fmt.Sprintf("The change %s the %s `%s`, and touches neither %s nor a version. If others use it, tell them there.",
			first.Fate(), first.Kind, first.Name, changelogs[kept]),
	}}}, nil
}

func announcesRelease(file File) bool {
	return announces.MatchString(file.Path) ||
		slices.ContainsFunc(file.addedLines(), func(line int) bool { return versioned.MatchString(file.Head.Lines[line-1]) })
}
