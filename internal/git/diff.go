package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// Pair is two versions of a text, each of whole lines.
type Pair struct{ Old, New string }

// Edit replaces the old lines [OldStart, OldEnd) with the new lines [NewStart,
// NewEnd). Lines count from 0.
type Edit struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Header is the edit as `git diff -U0` states it.
func (e Edit) Header() review.Edit {
	oldLines, newLines := e.OldEnd-e.OldStart, e.NewEnd-e.NewStart
	return review.Edit{OldStart: e.OldStart + min(oldLines, 1), OldLines: oldLines, NewStart: e.NewStart + min(newLines, 1), NewLines: newLines}
}

// Compare returns each pair's edits, with one process. It takes texts rather
// than objects, so that a file is compared as it is read: decoded, and with
// plain line ends. The algorithm is git's, so the lines are those that a forge shows.
func (r *Repository) Compare(ctx context.Context, pairs []Pair) ([][]Edit, error) {
	edits := make([][]Edit, len(pairs))
	var modified []int
	for i, pair := range pairs {
		switch {
		case pair.Old == pair.New:
		case pair.Old == "" || pair.New == "":
			edits[i] = []Edit{{OldEnd: strings.Count(pair.Old, "\n"), NewEnd: strings.Count(pair.New, "\n")}}
		default:
			modified = append(modified, i)
		}
	}
	if len(modified) == 0 {
		return edits, nil
	}
	dir, err := os.MkdirTemp(r.scratch, "compare-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writePairs(dir, pairs, modified); err != nil {
		return nil, err
	}
	differ := r.objects
	differ.dir = dir
	patch, err := differ.run(ctx, "", "diff", "--no-index", "--no-renames", "--text", "--unified=0", "--no-prefix", "old", "new")
	if err != nil && (!answeredNo(err) || says(err, "error:")) {
		return nil, err
	}
	parsePatch(patch, edits)
	return edits, nil
}

func writePairs(dir string, pairs []Pair, indexes []int) error {
	for _, side := range []string{"old", "new"} {
		if err := os.Mkdir(filepath.Join(dir, side), 0o700); err != nil {
			return err
		}
	}
	for _, i := range indexes {
		for side, text := range map[string]string{"old": pairs[i].Old, "new": pairs[i].New} {
			if err := os.WriteFile(filepath.Join(dir, side, strconv.Itoa(i)), []byte(text), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

// parsePatch reads only headers. No line of content can pass for one, since each
// starts with a plus or a minus.
func parsePatch(patch string, edits [][]Edit) {
	file := 0
	for line := range strings.Lines(patch) {
		if names, found := strings.CutPrefix(line, "diff --git old/"); found {
			name, _, _ := strings.Cut(names, " ")
			file, _ = strconv.Atoi(name)
		} else if header, found := strings.CutPrefix(line, "@@ -"); found {
			before, rest, _ := strings.Cut(header, " +")
			after, _, _ := strings.Cut(rest, " ")
			var edit Edit
			edit.OldStart, edit.OldEnd = parseRange(before)
			edit.NewStart, edit.NewEnd = parseRange(after)
			edits[file] = append(edits[file], edit)
		}
	}
}

// parseRange reads "line,count", where an empty range names the line before it.
func parseRange(text string) (start, end int) {
	first, length, counted := strings.Cut(text, ",")
	start, _ = strconv.Atoi(first)
	count := 1
	if counted {
		count, _ = strconv.Atoi(length)
	}
	if count > 0 {
		start--
	}
	return start, start + count
}
