package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// What a filter would store for an uncommitted file is unknown, since no filter
// is run, and the file itself may be what the filter exists to hide. One of
// these stands in for its content.
const (
	// LFSPointer opens the text that Git LFS stores in place of a file.
	LFSPointer = "version https://git-lfs.github.com/spec/v1\n"
	// Filtered is all the text of a file under any other filter.
	Filtered = "This uncommitted file passes through a git filter.\n"
)

// workingTree stages the user's work in an index and an object store of our own.
type workingTree struct {
	git program
	top string
	// filters are the names of the drivers that the user's git would run.
	filters []string
}

// pinWorkingTree makes the head the tree that `git add --all` would give.
func (r *Repository) pinWorkingTree(ctx context.Context, c checkout) error {
	w, err := r.newWorkingTree(ctx, c)
	if err != nil {
		return err
	}
	out, err := w.git.run(ctx, "", "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	paths := slices.Compact(slices.Sorted(slices.Values(records(out))))
	if fewest := len(paths) / 2; fewest > review.MaxChangedFiles { // a rename is two paths
		return tooManyFiles(fewest)
	}
	if err := w.stage(ctx, paths); err != nil {
		return err
	}
	tree, err := w.git.run(ctx, "", "write-tree", "--missing-ok")
	if err != nil {
		return err
	}
	committed, err := r.objects.run(ctx, "", "rev-parse", r.Commits.Head+"^{tree}")
	if err == nil && tree != committed {
		r.HeadTree, r.Commits.Uncommitted = strings.TrimSpace(tree), true
	}
	return err
}

func (r *Repository) newWorkingTree(ctx context.Context, c checkout) (*workingTree, error) {
	index := filepath.Join(r.scratch, "staged")
	w := &workingTree{top: c.top}
	w.git = r.writingToScratch(r.source).withEnv("GIT_INDEX_FILE="+index).
		withConfig("core.splitIndex", "false", "core.safecrlf", "false", "core.looseCompression", "0")
	w.git.dir = c.top
	keys, err := r.settings(ctx, `^filter\..*\.(clean|process)$`)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		driver := key[:strings.LastIndexByte(key, '.')]
		w.git = w.git.withConfig(driver+".clean", "", driver+".process", "", driver+".required", "false")
		w.filters = append(w.filters, strings.TrimPrefix(driver, "filter."))
	}
	err = copyIndex(c.index, index)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = w.git.run(ctx, "", "read-tree", r.Commits.Head)
	}
	return w, err
}

// copyIndex keeps the time of the index, by which git knows which files it must
// read to see whether they changed.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func (w *workingTree) stage(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	filters, err := w.filtersOf(ctx, paths)
	if err != nil {
		return err
	}
	// A root cannot be left by a link, and neither can git.
	root, err := os.OpenRoot(w.top)
	if err != nil {
		return err
	}
	defer root.Close()
	var gone, plain, standIns strings.Builder
	for _, path := range paths {
		info, err := root.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrPermission):
			return review.Fail(review.GitFailed, "%v; make it readable, or have git ignore it", err)
		case strings.HasSuffix(path, "/"): // a repository of its own that is not a submodule
		case err != nil || behindLink(root, path):
			gone.WriteString(path + "\x00")
		case info.Mode().IsRegular() && (filters[path] != "" || info.Size() > review.MaxFileBytes):
			id, err := w.storeStandIn(ctx, root, path, filters[path])
			if err != nil {
				return err
			}
			fmt.Fprintf(&standIns, "%o %s\t%s\x00", ModeFile, id, path)
		default:
			plain.WriteString(path + "\x00")
		}
	}
	return errors.Join(
		w.update(ctx, gone.String(), "--force-remove", "--stdin"),
		w.update(ctx, plain.String(), "--remove", "--stdin"),
		w.update(ctx, standIns.String(), "--index-info"))
}

// behindLink reports whether a directory above the path has become a link.
func behindLink(root *os.Root, path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() {
			return true
		}
	}
	return false
}

func (w *workingTree) update(ctx context.Context, input string, flags ...string) error {
	if input == "" {
		return nil
	}
	_, err := w.git.run(ctx, input, append([]string{"update-index", "--add", "--replace", "-z"}, flags...)...)
	return err
}

// filtersOf returns the driver that each path would pass through, if any.
func (w *workingTree) filtersOf(ctx context.Context, paths []string) (map[string]string, error) {
	filters := map[string]string{}
	if len(w.filters) == 0 {
		return filters, nil
	}
	out, err := w.git.run(ctx, strings.Join(paths, "\x00")+"\x00", "check-attr", "-z", "--stdin", "filter")
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if slices.Contains(w.filters, fields[2]) {
			filters[fields[0]] = fields[2]
		}
	}
	return filters, err
}

// storeStandIn stores a filtered file's stand-in, or just enough of an oversized file to show that it is one.
func (w *workingTree) storeStandIn(ctx context.Context, root *os.Root, path, filter string) (string, error) {
	var content io.Reader
	switch filter {
	case "":
		file, err := root.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		content = io.LimitReader(file, review.MaxFileBytes+1)
	case "lfs":
		content = strings.NewReader(LFSPointer)
	default:
		content = strings.NewReader(Filtered)
	}
	id, err := output(ctx, w.git.command(ctx, content, "hash-object", "-w", "--no-filters", "--stdin"))
	return strings.TrimSpace(id), err
}
