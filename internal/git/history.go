package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// HistoryDepth is how many commits back Origins looks.
const HistoryDepth = 2048

// Origin is the commit that last changed a line of the merge base.
type Origin struct {
	Path            string
	Line            int
	Commit, Message string
}

// Origins traces lines of the merge base, by path, and returns those that come from a
// commit whose message is wanted. It follows no rename. Only files that such a commit
// touched are blamed, so few changes fetch any old content. shallow is true if the
// user's clone ends before HistoryDepth.
func (r *Repository) Origins(ctx context.Context, numbers map[string][]int, wanted func(message string) bool) (origins []Origin, shallow bool, err error) {
	if r.fetchHistory != nil {
		r.downloading.Lock()
		err := r.fetchHistory(ctx)
		r.downloading.Unlock()
		if err != nil {
			return nil, false, err
		}
	}
	out, err := r.source.run(ctx, "", "rev-list", "--max-count="+strconv.Itoa(HistoryDepth), "--no-commit-header", "--encoding=UTF-8",
		"--format=%x00%H%n%B", r.Commits.MergeBase, "--")
	if err != nil {
		return nil, false, err
	}
	commits, messages := records(out), map[string]string{}
	for _, commit := range commits {
		if id, message, _ := strings.Cut(commit, "\n"); wanted(message) {
			messages[id] = message
		}
	}
	shallow = r.shallow && len(commits) < HistoryDepth
	if len(messages) == 0 {
		return nil, shallow, nil
	}
	out, err = r.source.run(ctx, lines(slices.Collect(maps.Keys(messages))), "diff-tree", "--stdin", "-r", "-z", "--root", "--name-only", "--no-renames", "--no-commit-id")
	if err != nil {
		return nil, false, err
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(records(out)))) {
		if numbers[path] == nil {
			continue
		}
		authors, err := r.blame(ctx, path)
		if err != nil {
			return nil, false, err
		}
		for _, line := range numbers[path] {
			if message, found := messages[authors[line]]; found {
				origins = append(origins, Origin{path, line, authors[line], message})
			}
		}
	}
	return origins, shallow, nil
}

// blame gives the commit of each line of a file at the merge base. Where history ends, it gives none.
func (r *Repository) blame(ctx context.Context, path string) (map[int]string, error) {
	git := r.writingToScratch(r.source).withEnv("GIT_LITERAL_PATHSPECS=1").withConfig("blame.showRoot", "false", "log.showSignature", "false", "log.follow", "false")
	if r.download != nil {
		out, err := git.run(ctx, "", "log", "--format=", "--raw", "-m", "--no-abbrev", "--no-renames", "--no-color", r.Commits.MergeBase, "--", path)
		if err != nil {
			return nil, err
		}
		ids := slices.DeleteFunc(strings.Fields(out), func(word string) bool { return !isID(word) || strings.Trim(word, "0") == "" })
		if err := r.ensure(ctx, slices.Compact(slices.Sorted(slices.Values(ids)))); err != nil {
			return nil, err
		}
	}
	out, err := git.run(ctx, "", "blame", "--incremental", "-w", "--no-follow", "--no-textconv", "--no-ignore-revs-file", r.Commits.MergeBase, "--", path)
	authors, commit, ends := map[int]string{}, "", map[string]bool{}
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 4 && isID(fields[0]) {
			commit = fields[0]
			first, _ := strconv.Atoi(fields[2]) // git writes numbers there
			count, _ := strconv.Atoi(fields[3])
			for i := range count {
				authors[first+i] = commit
			}
		} else if line == "boundary\n" {
			ends[commit] = true
		}
	}
	maps.DeleteFunc(authors, func(_ int, commit string) bool { return ends[commit] })
	return authors, err
}

// fetchMoreHistory lengthens the history that the change was fetched with.
func (c *clone) fetchMoreHistory(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(c.source.dir, "shallow")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	c.depth += HistoryDepth
	return c.fetchRefs(ctx, withoutBlobs)
}
