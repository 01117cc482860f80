package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// checkout is where a user's repository keeps things.
type checkout struct {
	objects, index, objectFormat string
	shallow                      bool
	// top is the top of the working tree, or empty for a bare repository.
	top string
}

// Open pins a change in the repository that holds dir. An empty head means the
// working tree: HEAD with the staged, the unstaged and the untracked files.
func Open(ctx context.Context, dir, base, head string) (*Repository, error) {
	r, err := newRepository("")
	if err != nil {
		return nil, err
	}
	if err := r.open(ctx, dir, base, head); err != nil {
		_ = r.Close() // err is the one to tell
		return nil, err
	}
	return r, nil
}

func (r *Repository) open(ctx context.Context, dir, base, head string) error {
	user := newProgram(dir, userEnvironment()...)
	// Git distrusts another user's repository because its configuration can run
	// programs. Reading runs none, and containers often mount such a checkout.
	r.source = user.withConfig("safe.directory", "*")
	c, err := locate(ctx, r.source)
	if err != nil {
		return err
	}
	if head == "" && c.top == "" {
		return review.Fail(review.RefNotFound, "%s has no working tree; name the head with --head", dir)
	}
	if err := initialise(r.scratch, c.objectFormat); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(r.scratch, "objects", "info", "alternates"), []byte(c.objects+"\n"), 0o600); err != nil {
		return err
	}
	if err := r.pinLocal(ctx, c, base, cmp.Or(head, "HEAD")); err != nil {
		return err
	}
	r.shallow, r.Top, r.Series = c.shallow, c.top, c.series(base, head)
	if c.partial() {
		if err := r.completeFrom(ctx, user); err != nil {
			return err
		}
	}
	if head != "" {
		return nil
	}
	return r.pinWorkingTree(ctx, c)
}

// userEnvironment keeps the user's ignore rules and ways to reach a remote, and
// drops what points git elsewhere, as a hook's GIT_DIR and GIT_INDEX_FILE do.
func userEnvironment() []string {
	kept := []string{"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_CEILING_", "GIT_EXEC_PATH=", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS="}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") &&
			!slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

func locate(ctx context.Context, git program) (checkout, error) {
	dir, err := filepath.Abs(git.dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return checkout{}, review.Fail(review.GitFailed, "%s is not a directory; name a git checkout", git.dir)
	}
	out, err := git.run(ctx, "", "rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "index",
		"--show-object-format", "--is-shallow-repository", "--is-inside-work-tree", "--show-cdup")
	if says(err, "not a git repository") {
		return checkout{}, review.Fail(review.GitFailed, "%s is not in a git repository; run Assay in a checkout, or name one", dir)
	}
	if err != nil {
		return checkout{}, err
	}
	answers := strings.Split(out, "\n")
	if len(answers) < 6 || !filepath.IsAbs(answers[0]) {
		return checkout{}, review.Fail(review.GitFailed, "this git is too old; install git 2.39 or later")
	}
	c := checkout{objects: answers[0], index: answers[1], objectFormat: answers[2], shallow: answers[3] == "true"}
	if answers[4] == "true" {
		c.top = filepath.Join(dir, answers[5])
	}
	return c, nil
}

// series reads the branch from the file beside the index, which spares a process.
func (c checkout) series(base, head string) string {
	gitDir := filepath.Dir(c.index)
	if head == "" || head == "HEAD" {
		content, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // without it there is no series
		_, head, _ = strings.Cut(strings.TrimSpace(string(content)), "ref: refs/heads/")
	}
	if head == "" || isID(head) {
		return ""
	}
	return review.Digest(gitDir, base, head)
}

func (c checkout) partial() bool {
	packs, _ := os.ReadDir(filepath.Join(c.objects, "pack")) // a repository may have no packs
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

func (r *Repository) pinLocal(ctx context.Context, c checkout, base, head string) error {
	ids, err := r.resolve(ctx, base, head)
	if err != nil {
		return err
	}
	switch {
	case ids[1] == "" && head == "HEAD":
		return review.Fail(review.RefNotFound, "the current branch has no commits yet; commit something to compare with")
	case ids[0] == "":
		return r.unknownRevision(ctx, "base", base)
	case ids[1] == "":
		return r.unknownRevision(ctx, "head", head)
	}
	if err := r.pin(ctx, ids[0], ids[1]); err != nil || r.Commits.MergeBase != "" {
		return err
	}
	if c.shallow {
		return review.Fail(review.NoMergeBase,
			"this clone is too shallow to hold the commit where %q and %q part; run `git fetch --unshallow`", base, head)
	}
	return unrelated(base, head)
}

func (r *Repository) unknownRevision(ctx context.Context, role, name string) error {
	if ids, err := r.resolve(ctx, "origin/"+name); err == nil && ids[0] != "" {
		return review.Fail(review.RefNotFound, "the %s %q is not in this repository, but %q is; use that", role, name, "origin/"+name)
	}
	return review.Fail(review.RefNotFound, "the %s %q is not a branch, tag or commit of this repository; check the name, or fetch it", role, name)
}

// completeFrom lets a partial clone get what it lacks from its own remote, as the
// user's git would, but into the scratch directory.
func (r *Repository) completeFrom(ctx context.Context, user program) error {
	settings, err := r.settings(ctx, `^remote\..*\.promisor$`)
	if err != nil || len(settings) == 0 {
		return err
	}
	remote := strings.TrimSuffix(strings.TrimPrefix(settings[0], "remote."), ".promisor")
	fetcher := withoutNegotiation(r.writingToScratch(user)).withEnv("GIT_ALLOW_PROTOCOL=http:https:ssh:file")
	r.download = func(ctx context.Context, ids []string) error {
		if _, err := fetcher.run(ctx, lines(ids), fetchArgs(withoutBlobs, "--", remote)...); err != nil {
			return review.Fail(review.RepositoryUnreachable,
				"this partial clone lacks files of the change, and %q did not give them; check that `git fetch` works: %v", remote, err)
		}
		return nil
	}
	trees, err := r.source.run(ctx, "", "rev-list", "--no-walk", "--no-commit-header", "--format=%T",
		r.Commits.Base, r.Commits.Head, r.Commits.MergeBase, "--")
	if err != nil {
		return err
	}
	return r.ensure(ctx, strings.Fields(trees))
}

// settings lists the keys of the user's configuration that match.
func (r *Repository) settings(ctx context.Context, pattern string) ([]string, error) {
	out, err := r.source.run(ctx, "", "config", "-z", "--name-only", "--get-regexp", pattern)
	if err != nil && !answeredNo(err) {
		return nil, err
	}
	return records(out), nil
}
