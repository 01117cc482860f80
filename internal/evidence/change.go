// Package evidence prepares a change for review: it decides what needs reading,
// masks it, runs the built-in checks, and packs what reviewers are shown.
package evidence

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Credentials let Fetch read a repository.
type Credentials = git.Credentials

// Change is a change whose commits are pinned. It must be closed.
type Change struct {
	repository *git.Repository
	spec       task.Spec
	key        string
}

// OpenLocal pins spec.Change in the checkout that holds dir.
func OpenLocal(ctx context.Context, dir string, spec task.Spec) (*Change, error) {
	repository, err := git.Open(ctx, dir, spec.Change.Base, spec.Change.Head)
	if err != nil {
		return nil, masked(err, secrets.Mask)
	}
	return newChange(repository, spec), nil
}

// Fetch pins spec.Change from its URL. It writes only under workDir.
func Fetch(ctx context.Context, workDir string, credentials Credentials, spec task.Spec) (*Change, error) {
	change := spec.Change
	remote := git.Remote{URL: change.URL, CABundle: change.CABundle, Proxy: change.Proxy, Credentials: credentials}
	repository, err := git.Fetch(ctx, workDir, remote, git.Refs{Base: change.Base, Head: change.Head, HeadRef: change.HeadRef})
	if err != nil {
		return nil, masked(err, secrets.Mask)
	}
	return newChange(repository, spec), nil
}

func newChange(repository *git.Repository, spec task.Spec) *Change {
	commits, settings := repository.Commits, &spec.Settings
	day := ""
	if settings.Advisories != (review.Advisories{}) {
		day = time.Now().UTC().Format(time.DateOnly) // new advisories come out
	}
	key := review.Digest(slices.Concat([]string{
		fmt.Sprint(task.Version), buildIdentity(),
		commits.Base, commits.Head, commits.MergeBase, repository.HeadTree,
		spec.Change.Intent, string(spec.Change.Rigor),
		fmt.Sprint(settings.SliceTokens, settings.Parallelism, settings.Reviewer.ContextTokens, settings.Reviewer.MaxOutputTokens),
		settings.Advisories.API, settings.Advisories.Database, day,
		fmt.Sprint(settings.Practices, settings.Misses, settings.History, settings.Actionlint, len(settings.Programs) > 0),
		fmt.Sprintf("%t %t %q", settings.Consumers.Enabled, settings.Consumers.Named(), settings.Specs), fmt.Sprintf("%#v", spec.Change.Author),
	}, settings.RequiredEvidence)...)
	return &Change{repository: repository, spec: spec, key: key}
}

// Key is a digest of all that shapes the plan, the evidence and the snapshot.
func (c *Change) Key() string { return c.key }

// Top is the top of the checkout, if there is one.
func (c *Change) Top() string { return c.repository.Top }

// Series names the checkout and its branch, if the change has them.
func (c *Change) Series() string { return c.repository.Series }

// Close removes all that was fetched or written.
func (c *Change) Close() error { return c.repository.Close() }

// buildIdentity differs between builds that may prepare a change differently.
func buildIdentity() string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		return info.Main.Version
	}
	if path, err := os.Executable(); err == nil {
		if file, err := os.Stat(path); err == nil {
			return fmt.Sprint(file.Size(), file.ModTime().UnixNano())
		}
	}
	return time.Now().String() // an unknown build reuses nothing
}

// masked keeps an error's reason, and masks what it says.
func masked(err error, mask func(string) string) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return review.Fail(review.AsFailure(err).Reason, "%s", mask(err.Error()))
}
