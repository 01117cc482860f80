package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"assay.dev/assay/internal/review"
)

// Repository is a repository pinned to one change. It is safe for concurrent use.
type Repository struct {
	Commits review.Commits
	// HeadTree names the head's files: its commit, or a tree if there is uncommitted work.
	HeadTree string
	// Series names a checkout and its branch. It is empty for a remote, and for a detached head.
	Series string
	// Top is the top of a checkout's working tree.
	Top string

	// source has the refs and the history: it is the user's repository, or our clone.
	source program
	// objects reads content. It is a repository in scratch with no configuration,
	// no attributes and no remote, so the same objects give the same answers anywhere.
	objects program
	scratch string

	// download gets objects that a partial clone lacks. It is nil for a whole one.
	download    func(ctx context.Context, ids []string) error
	downloading sync.Mutex
	disconnect  func()
	// fetchHistory is nil for a user's repository, and shallow is true only for one.
	fetchHistory func(ctx context.Context) error
	shallow      bool
}

func newRepository(parent string) (*Repository, error) {
	scratch, err := os.MkdirTemp(parent, "assay-git-")
	if err == nil {
		scratch, err = filepath.Abs(scratch)
	}
	if err != nil {
		return nil, review.Fail(review.GitFailed, "git needs a directory that it can write to: %v", err)
	}
	return &Repository{scratch: scratch, objects: sterile(scratch)}, nil
}

// initialise makes a bare repository, without the process and the templates of `git init`.
func initialise(dir, objectFormat string) error {
	for _, name := range []string{"refs", "objects/info", "objects/pack"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return err
		}
	}
	config := "[core]\nrepositoryformatversion = 1\nbare = true\nfsync = none\n[extensions]\nobjectformat = " + objectFormat + "\n"
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/unborn\n"), 0o600)
}

// writingToScratch makes git store new objects with ours.
func (r *Repository) writingToScratch(p program) program {
	return p.withEnv("GIT_OBJECT_DIRECTORY=" + filepath.Join(r.scratch, "objects"))
}

// Close removes all that was fetched or written.
func (r *Repository) Close() error {
	if r.disconnect != nil {
		r.disconnect()
	}
	return os.RemoveAll(r.scratch)
}

// resolve returns each revision's commit, or "" where there is none.
func (r *Repository) resolve(ctx context.Context, revisions ...string) ([]string, error) {
	queries := make([]string, len(revisions))
	for i, revision := range revisions {
		if revision == "" || strings.ContainsAny(revision, "\x00\r\n") {
			return nil, review.Fail(review.RefNotFound, "%q is not a revision; name a branch, a tag or a commit", revision)
		}
		queries[i] = revision + "^{commit}"
	}
	out, err := r.source.run(ctx, lines(queries), "cat-file", "--batch-check=%(objectname)")
	if exit, ok := errors.AsType[*exitError](err); ok && says(err, "upstream", "no such branch", "only has", "not point to a branch") {
		return nil, review.Fail(review.RefNotFound, "%s; name a branch, a tag or a commit", strings.TrimPrefix(exit.stderr, "fatal: "))
	}
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(revisions))
	for i, answer := range strings.SplitN(strings.TrimSuffix(out, "\n"), "\n", len(ids)) {
		if isID(answer) {
			ids[i] = answer
		}
	}
	return ids, nil
}

const sha1Digits, sha256Digits = 40, 64

func isID(name string) bool {
	return (len(name) == sha1Digits || len(name) == sha256Digits) && strings.Trim(name, "0123456789abcdefABCDEF") == ""
}

// pin records the commits. MergeBase stays empty if the history at hand has none.
func (r *Repository) pin(ctx context.Context, base, head string) error {
	out, err := r.source.run(ctx, "", "merge-base", base, head)
	if err != nil && !answeredNo(err) {
		return err
	}
	r.Commits, r.HeadTree = review.Commits{Base: base, Head: head, MergeBase: strings.TrimSpace(out)}, head
	return nil
}

func unrelated(base, head string) error {
	return review.Fail(review.NoMergeBase, "%q and %q share no history; name the branch that the change started from as the base", base, head)
}

// Messages returns the messages of the change's newest commits, oldest first, without merges.
func (r *Repository) Messages(ctx context.Context, limit int) ([]string, error) {
	out, err := r.source.run(ctx, "", "rev-list", "--no-merges", "--topo-order", "--reverse", "--max-count="+strconv.Itoa(limit),
		"--no-commit-header", "--encoding=UTF-8", "--format=%x00%B", r.Commits.Head, "^"+r.Commits.Base, "--")
	if err != nil {
		return nil, fmt.Errorf("reading commit messages: %w", err)
	}
	return records(out), nil
}
