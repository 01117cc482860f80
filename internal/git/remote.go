package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// Remote is a repository elsewhere, and what it takes to read it.
type Remote struct {
	URL string
	// CABundle is PEM to trust, and Proxy the HTTP proxy to go through.
	CABundle, Proxy string
	Credentials
}

// Credentials let a fetch read a repository.
type Credentials struct {
	// Username and Password are for HTTP. A token is a Password.
	Username, Password string
	// Identity is a private key for SSH, and KnownHosts the keys that the server may show.
	Identity, KnownHosts []byte
	// BearerToken is sent over HTTP in place of a password.
	BearerToken string
}

// Refs names a change on a remote, by branches, tags, full refs or full commit IDs.
type Refs struct {
	Base, Head string
	// HeadRef leads to Head, for servers that do not serve commits by ID.
	HeadRef string
}

// depths are the lengths of history to try. Most changes need only the first.
var depths = []int{32, 256, 2048, 16384}

// lagWaits are the pauses before asking again for a ref that the host has
// announced, by a webhook, but does not serve yet.
var lagWaits = []time.Duration{time.Second / 2, time.Second, 2 * time.Second}

// transport runs a git command that talks to the remote called origin.
type transport interface {
	run(ctx context.Context, git program, stdin string, args ...string) error
	close()
}

// clone fetches a change, and then the content that is read.
type clone struct {
	*Repository
	transport transport
	refs      Refs
	// byRefs is true once the server has refused to serve a commit by its ID.
	byRefs bool
	depth  int
}

// Fetch pins a change of a remote, in a new directory under workDir. It fetches
// a little history and no content; content comes when it is read.
func Fetch(ctx context.Context, workDir string, remote Remote, refs Refs) (*Repository, error) {
	if err := refs.validate(); err != nil {
		return nil, err
	}
	r, err := newRepository(workDir)
	if err != nil {
		return nil, err
	}
	c := &clone{Repository: r, refs: refs}
	if c.transport, err = connect(ctx, remote, r.scratch); err == nil {
		r.disconnect, r.download, r.fetchHistory = c.transport.close, c.fetchBlobs, c.fetchMoreHistory
		err = c.start(ctx)
	}
	if err != nil {
		_ = r.Close() // err is the one to tell
		return nil, err
	}
	return r, nil
}

func (refs Refs) validate() error {
	for _, name := range []string{refs.Base, refs.Head, cmp.Or(refs.HeadRef, refs.Head)} {
		// These would make the name an option, a pattern, a second refspec or a revision.
		special := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`~^:?*[\`, r) }
		if name == "" || strings.ContainsFunc(name, special) || strings.Contains(name, "..") || strings.ContainsAny(name[:1], "-+") {
			return review.Fail(review.RefNotFound, "%q cannot be fetched; name a branch, a tag, a full ref or a full commit ID", name)
		}
	}
	return nil
}

func (c *clone) start(ctx context.Context) error {
	format := "sha1"
	if slices.ContainsFunc([]string{c.refs.Base, c.refs.Head}, func(name string) bool { return isID(name) && len(name) == sha256Digits }) {
		format = "sha256"
	}
	err := c.fetchAs(ctx, format)
	if format == "sha1" && says(err, "mismatched algorithms", "object format") {
		return c.fetchAs(ctx, "sha256")
	}
	return err
}

func (c *clone) fetchAs(ctx context.Context, objectFormat string) error {
	dir := filepath.Join(c.scratch, objectFormat)
	c.source = c.writingToScratch(sterile(dir))
	if err := errors.Join(initialise(c.scratch, objectFormat), initialise(dir, objectFormat)); err != nil {
		return err
	}
	err := c.deepen(ctx)
	for _, wait := range lagWaits {
		if err == nil || review.AsFailure(err).Reason != review.RefNotFound {
			break
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(wait):
		}
		err = c.deepen(ctx)
	}
	return err
}

// deepen fetches more and more history, until the merge base is certain.
func (c *clone) deepen(ctx context.Context) error {
	for i, depth := range depths {
		c.depth = depth
		base, head, err := c.fetchCommits(ctx)
		if err != nil {
			return err
		}
		if base == "" || head == "" {
			if i == 0 && c.byRefs {
				continue // the commit may lie a little behind the tips
			}
			return notOnRemote(c.refs.Base, base == "", c.refs.Head)
		}
		if err := c.pin(ctx, base, head); err != nil {
			return err
		}
		whole, err := c.hasWholeChange(ctx)
		switch {
		case err != nil:
			return err
		case whole && c.Commits.MergeBase == "":
			return unrelated(c.refs.Base, c.refs.Head)
		case whole:
			return nil
		}
	}
	if c.Commits.MergeBase != "" {
		return nil // a later one would have to lie behind thousands of commits
	}
	return review.Fail(review.NoMergeBase, "%q and %q share none of their last %d commits; check the base, or rebase the change",
		c.refs.Base, c.refs.Head, c.depth)
}

// hasWholeChange reports whether every commit that only one side has is here.
// Until then, a common commit may be an older one than the true merge base.
func (c *clone) hasWholeChange(ctx context.Context) (bool, error) {
	shallow, err := os.ReadFile(filepath.Join(c.source.dir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	out, err := c.source.run(ctx, "", "rev-list", c.Commits.Base+"..."+c.Commits.Head, "--")
	apart := slices.Sorted(strings.FieldsSeq(out))
	return !slices.ContainsFunc(strings.Fields(string(shallow)), func(edge string) bool {
		_, found := slices.BinarySearch(apart, edge)
		return found
	}), err
}

const refusedByID = "does not allow request for unadvertised object"

func (c *clone) fetchCommits(ctx context.Context) (base, head string, err error) {
	err = c.fetchRefs(ctx, withoutBlobs)
	if !c.byRefs && (says(err, refusedByID) || says(err, "not our ref") && c.refs.HeadRef != "") {
		c.byRefs = true
		err = c.fetchRefs(ctx, withoutBlobs)
	}
	if says(err, "couldn't find remote ref", "not our ref", "no such remote ref", "invalid refspec") {
		return "", "", notOnRemote(c.refs.Base, says(err, " "+c.refs.Base+" ") || strings.HasSuffix(err.Error(), " "+c.refs.Base), c.refs.Head)
	}
	if err != nil {
		return "", "", err
	}
	ids, err := c.resolve(ctx, localName("base", c.refs.Base), localName("head", c.refs.Head))
	if err != nil {
		return "", "", err
	}
	return ids[0], ids[1], nil
}

func localName(role, name string) string {
	if isID(name) {
		return name
	}
	return "refs/assay/" + role
}

func (c *clone) fetchRefs(ctx context.Context, flags ...string) error {
	var refspecs []string
	for _, side := range [][2]string{{"base", c.refs.Base}, {"head", c.refs.Head}} {
		switch role, name := side[0], side[1]; {
		case !c.byRefs || !isID(name):
			refspecs = append(refspecs, "+"+name+":refs/assay/"+role)
		case role == "head" && c.refs.HeadRef != "":
			refspecs = append(refspecs, "+"+c.refs.HeadRef+":refs/assay/head")
		default:
			refspecs = append(refspecs, "+refs/heads/*:refs/branches/*")
		}
	}
	args := fetchArgs(append(flags, "--depth="+strconv.Itoa(c.depth), "origin")...)
	return c.transport.run(ctx, c.source, lines(slices.Compact(refspecs)), args...)
}

func (c *clone) fetchBlobs(ctx context.Context, ids []string) error {
	err := c.transport.run(ctx, withoutNegotiation(c.source), lines(ids), fetchArgs(withoutBlobs, "origin")...)
	if says(err, refusedByID, "not our ref") {
		// The server left the content out, yet does not serve it piece by piece.
		return c.fetchRefs(ctx, "--refetch", "--no-filter")
	}
	return err
}

func notOnRemote(base string, baseIsMissing bool, head string) error {
	role, name := "head", head
	if baseIsMissing {
		role, name = "base", base
	}
	return review.Fail(review.RefNotFound,
		"the repository has no %s %q; check that it is pushed, and name a branch, a tag, a full ref or a full commit ID", role, name)
}
