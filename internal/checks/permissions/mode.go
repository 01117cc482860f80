package permissions

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

func widenedMode(file *File) (review.Finding, bool) {
	switch {
	case file.HeadMode == git.ModeLink && leaves(file.Path, file.RawHead):
		oldPath := cmp.Or(file.OldPath, file.Path)
		if file.BaseMode == git.ModeLink && file.RawBase == file.RawHead && leaves(oldPath, file.RawBase) {
			break
		}
		return report(file, file.At(review.Head, 1, 1), "link", true, "This link now points outside the repository's files",
			fmt.Sprintf("It points to `%s`. A build or an archive that follows it reads or overwrites files of the machine that it runs on.",
				strings.TrimSpace(file.RawHead))), true
	case file.HeadMode == git.ModeExecutable && file.BaseMode != git.ModeExecutable:
		if file.BaseMode == 0 && strings.HasPrefix(file.RawHead, "#!") {
			break // a new script is plainly meant to run
		}
		return report(file, file.At(review.Head, 0, 0), "executable", false, "This file is now executable",
			"If it is not meant to be run, restore its mode with `git update-index --chmod=-x`."), true
	}
	return review.Finding{}, false
}

// leaves reports whether a link's target is outside the working tree, or is git's own folder.
func leaves(link, target string) bool {
	target = strings.ReplaceAll(target, `\`, "/")
	if path.IsAbs(target) || strings.HasPrefix(target[min(1, len(target)):], ":/") {
		return true
	}
	first, _, _ := strings.Cut(path.Join(path.Dir(link), target), "/")
	return first == ".." || strings.EqualFold(first, ".git")
}
