package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitleaks/go-gitdiff/gitdiff"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
)

// change is one measured change. What it holds is taken from git, and what was
// read from the requests, so that the engine does not mark its own work.
type change struct {
	name                           string
	report                         *report.Report
	files                          []file
	diffBytes, requestBytes, calls int
}

// file is a file of git's diff. Its state is empty if the report leaves it out.
type file struct {
	report.File
	added, shown int
}

func (f *file) accountedFor() bool {
	return f.State == review.FileReviewed || (f.State == review.FileSkipped || f.State == review.FileFailed) && f.Reason != ""
}

// exempt files are those whose lines need not reach a model. Any other that is skipped counts as missed.
func (f *file) exempt() bool {
	return f.State == review.FileSkipped && (f.Reason == "a lock file" || f.Reason == "a generated file")
}

func measure(ctx context.Context, folder, name string) (*change, error) {
	dir := filepath.Join(folder, name)
	diff, err := rawDiff(ctx, dir)
	if err != nil {
		return nil, err
	}
	result, requests, err := reviewChange(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	c := &change{name: name, report: result, diffBytes: len(diff), calls: len(requests)}
	for _, request := range requests {
		c.requestBytes += len(request.Body)
	}
	reported := map[string]report.File{}
	for _, f := range result.Files {
		reported[f.Path] = f
	}
	patches, err := gitdiff.Parse(bytes.NewReader(diff))
	if err != nil {
		return nil, err
	}
	shown := shownLines(requests)
	for patch := range patches {
		path, added := cmp.Or(patch.NewName, patch.OldName), addedLines(patch)
		f := file{File: reported[path], added: len(added), shown: countShown(added, shown[path])}
		f.Path = path
		c.files = append(c.files, f)
	}
	return c, nil
}

func rawDiff(ctx context.Context, dir string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", "diff", "--no-ext-diff", "--no-textconv", "refs/heads/base...refs/heads/head", "--")
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	diff, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git diff base...head: %w: %s", err, &stderr)
	}
	return diff, nil
}

func addedLines(patch *gitdiff.File) (added []string) {
	for _, fragment := range patch.TextFragments {
		for _, line := range fragment.Lines {
			if line.Op == gitdiff.OpAdd {
				added = append(added, strings.TrimRight(strings.TrimPrefix(line.Line, "\uFEFF"), "\r\n"))
			}
		}
	}
	return added
}

// shownLines counts, by path and text, the head's lines in the prompts. Unchanged
// ones count too: git may call a line added whose only change is its line end.
func shownLines(requests []fakemodel.Request) map[string]map[string]int {
	shown := map[string]map[string]int{}
	for _, request := range requests {
		path := ""
		for line := range strings.SplitSeq(request.Prompt, "\n") {
			rest := strings.TrimLeft(line, "0123456789")
			switch heading, isHeading := strings.CutPrefix(line, "## "); {
			case isHeading && json.NewDecoder(strings.NewReader(heading)).Decode(&path) == nil && shown[path] == nil:
				shown[path] = map[string]int{}
			case strings.HasPrefix(line, "</"):
				path = ""
			case path != "" && (strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, " ")):
				shown[path][rest[1:]]++
			}
		}
	}
	return shown
}

// countShown pairs each added line with a shown one. A masked line stands for one that starts as it does.
func countShown(added []string, shown map[string]int) int {
	var missing []string
	for _, line := range added {
		if shown[line] > 0 {
			shown[line]--
		} else {
			missing = append(missing, line)
		}
	}
	for line, times := range shown {
		start, _, masked := strings.Cut(line, review.MaskPrefix)
		for ; masked && times > 0; times-- {
			if i := slices.IndexFunc(missing, func(line string) bool { return strings.HasPrefix(line, start) }); i >= 0 {
				missing = slices.Delete(missing, i, i+1)
			}
		}
	}
	return len(added) - len(missing)
}
