package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay.dev/assay/internal/review"
)

// Git's modes.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	ModeSubmodule  = 0o160000
)

// Entry is a file in a tree. The zero value is a file that is absent.
type Entry struct {
	// Path is valid UTF-8: any other byte is written as U+FFFD and two hex digits.
	Path string
	Mode uint32
	ID   string
}

// Regular reports whether the entry is a plain file.
func (e Entry) Regular() bool { return e.Mode == ModeFile || e.Mode == ModeExecutable }

// HasBlob reports whether Read can read the entry.
func (e Entry) HasBlob() bool { return e.Regular() || e.Mode == ModeLink }

func newEntry(path, mode, id string) Entry {
	bits, err := strconv.ParseUint(mode, 8, 32)
	if err != nil || bits == 0 {
		return Entry{}
	}
	return Entry{Path: validPath(path), Mode: uint32(bits), ID: id}
}

func validPath(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	var valid strings.Builder
	for i, r := range path {
		valid.WriteRune(r)
		if _, size := utf8.DecodeRuneInString(path[i:]); r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, "%02X", path[i])
		}
	}
	return valid.String()
}

// Tree is all the files of a commit, by path.
type Tree map[string]Entry

// Tree lists the files of a commit or a tree.
func (r *Repository) Tree(ctx context.Context, id string) (Tree, error) {
	out, err := r.objects.run(ctx, "", "ls-tree", "-r", "-z", id)
	if err != nil {
		return nil, err
	}
	rows := records(out)
	tree := make(Tree, len(rows))
	for _, row := range rows {
		meta, path, _ := strings.Cut(row, "\t")
		entry := newEntry(path, meta[:len("100644")], meta[strings.LastIndexByte(meta, ' ')+1:])
		tree[entry.Path] = entry
	}
	return tree, nil
}

// Delta is one changed file.
type Delta struct{ Base, Head Entry }

// Path is the file's name at the head, or at the base if it was deleted.
func (d Delta) Path() string { return cmp.Or(d.Head.Path, d.Base.Path) }

// Kind says what the change does to the file.
func (d Delta) Kind() review.ChangeKind {
	switch {
	case d.Base.Mode == 0:
		return review.Added
	case d.Head.Mode == 0:
		return review.Deleted
	case d.Base.Path != d.Head.Path:
		return review.Renamed
	}
	return review.Modified
}

// Changes lists the files that differ between the merge base and the head, by path.
func (r *Repository) Changes(ctx context.Context) ([]Delta, error) {
	// Finding renames takes content, so first learn what there is to fetch.
	deltas, err := r.diffTrees(ctx, "--no-renames")
	if err != nil {
		return nil, err
	}
	kinds := map[review.ChangeKind]int{}
	for _, delta := range deltas {
		kinds[delta.Kind()]++
	}
	renames := min(kinds[review.Added], kinds[review.Deleted])
	if fewest := len(deltas) - renames; fewest > review.MaxChangedFiles {
		return nil, tooManyFiles(fewest)
	}
	if renames > 0 {
		if err := r.ensure(ctx, BlobsOf(deltas)); err != nil {
			return nil, err
		}
		// Past the limit git pairs only equal files and equal names, in linear time.
		if deltas, err = r.diffTrees(ctx, "--find-renames", "-l1000"); err != nil {
			return nil, err
		}
	}
	if len(deltas) > review.MaxChangedFiles {
		return nil, tooManyFiles(len(deltas))
	}
	slices.SortFunc(deltas, func(a, b Delta) int { return cmp.Compare(a.Path(), b.Path()) })
	for i := 1; i < len(deltas); i++ {
		if path := deltas[i].Path(); path == deltas[i-1].Path() {
			return nil, review.Fail(review.GitFailed, "two changed files are both named %q; rename one", path)
		}
	}
	return deltas, nil
}

// BlobsOf lists the content of both sides of the deltas.
func BlobsOf(deltas []Delta) []string {
	var ids []string
	for _, delta := range deltas {
		for _, entry := range []Entry{delta.Base, delta.Head} {
			if entry.HasBlob() {
				ids = append(ids, entry.ID)
			}
		}
	}
	return ids
}

func tooManyFiles(count int) error {
	return review.Fail(review.ChangeTooLarge,
		"the change has at least %d files, past the limit of %d changed files; check the base, or split the change", count, review.MaxChangedFiles)
}

func (r *Repository) diffTrees(ctx context.Context, flags ...string) ([]Delta, error) {
	args := append([]string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"}, flags...)
	out, err := r.objects.run(ctx, "", append(args, r.Commits.MergeBase, r.HeadTree)...)
	if err != nil {
		return nil, err
	}
	// Each file is ":mode mode id id status", then its path, then its new path if it was renamed.
	var deltas []Delta
	for rest := records(out); len(rest) > 0; {
		meta, paths := strings.Fields(rest[0][1:]), 1
		if strings.HasPrefix(meta[4], "R") {
			paths = 2
		}
		deltas = append(deltas, Delta{newEntry(rest[1], meta[0], meta[2]), newEntry(rest[paths], meta[1], meta[3])})
		rest = rest[paths+1:]
	}
	return deltas, nil
}
