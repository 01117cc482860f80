package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// maxListed is the most lines that one gap's files take.
const maxListed = 10

// gap is the files that were not reviewed for one reason.
type gap struct {
	state  review.FileState
	reason string
	paths  []string
}

// gaps groups the files that were not reviewed. Those that needed reading come first.
func (r *Report) gaps() []*gap {
	var failed, skipped []*gap
	known := map[[2]string]*gap{}
	for _, file := range r.Files {
		if file.State == review.FileReviewed {
			continue
		}
		key := [2]string{string(file.State), file.Reason}
		if known[key] == nil {
			known[key] = &gap{state: file.State, reason: file.Reason}
			if r.Failure != nil && file.Reason == r.Failure.Message {
				known[key].reason = "the review failed"
			}
			if file.State == review.FileSkipped {
				skipped = append(skipped, known[key])
			} else {
				failed = append(failed, known[key])
			}
		}
		known[key].paths = append(known[key].paths, file.Path)
	}
	return append(failed, skipped...)
}

func (g *gap) label() string {
	if g.state == review.FileSkipped {
		return review.Count(len(g.paths), "file") + " skipped:"
	}
	return review.Count(len(g.paths), "file") + " not read:"
}

// entry is a printable path. For a directory, note counts its files.
type entry struct{ path, note string }

// entries names each file or, when there are many, the deepest directories that fit.
func (g *gap) entries() (listed []entry, rest string) {
	depth := 0
	for _, name := range g.paths {
		depth = max(depth, strings.Count(name, "/"))
	}
	groups := g.under(depth + 1)
	for ; depth > 0 && len(groups) > maxListed; depth-- {
		groups = g.under(depth)
	}
	names := slices.Sorted(maps.Keys(groups))
	if len(names) > maxListed {
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(groups[b]), len(groups[a])) })
	}
	left := len(g.paths)
	for _, name := range names[:min(len(names), maxListed)] {
		files := groups[name]
		left -= len(files)
		if len(files) == 1 {
			listed = append(listed, entry{path: printablePath(files[0])})
		} else {
			listed = append(listed, entry{printablePath(name) + "/", fmt.Sprintf(" (%d files)", len(files))})
		}
	}
	if left > 0 {
		rest = "and " + review.Count(left, "more file")
	}
	return listed, rest
}

// under groups the paths by their first depth elements.
func (g *gap) under(depth int) map[string][]string {
	groups := map[string][]string{}
	for _, name := range g.paths {
		elements := strings.SplitN(name, "/", depth+1)
		prefix := path.Join(elements[:min(depth, len(elements))]...)
		groups[prefix] = append(groups[prefix], name)
	}
	return groups
}
