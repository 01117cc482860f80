package forge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// PullRequest is a pull or merge request.
type PullRequest struct {
	Number              int64
	Title, Body, Author string
	AuthorID            int64
	// Open is false once it is closed or merged.
	Open, Draft bool
	Labels      []string
	// Updated moves with a push, an edit or a comment.
	Updated time.Time
	// BaseRef is the name of the target branch.
	BaseRef string
	// BaseSHA is empty while the tip of BaseRef is the right base. Once the request
	// is merged or closed, it is a commit that still gives the request's own changes.
	BaseSHA string
	HeadSHA string
	// HeadRef is the ref in this repository that holds HeadSHA, also for a fork.
	HeadRef string
	// Untrusted is true if it comes from a fork, and its author is not known to have
	// write access.
	Untrusted bool
	// URL is its page.
	URL string
	// blobs is what a file's page has before the commit.
	blobs string
}

// FileURL is the page of a file at a commit. A line of 0 means the whole file.
func (p *PullRequest) FileURL(commit, path string, line int) string {
	page := p.blobs + commit + "/" + strings.Join(convert(strings.Split(path, "/"), url.PathEscape), "/")
	if line == 0 {
		return page
	}
	return fmt.Sprintf("%s#L%d", page, line)
}

// sibling turns the URL of one of a repository's pages into the start of another's.
func sibling(page, from, to string) string {
	return page[:max(strings.LastIndex(page, from), 0)] + to
}

// User is an account. GitLab knows it by ID, the others by Login.
type User struct {
	ID    int64
	Login string
}

// Match is a file that a search found.
type Match struct {
	// Repository is the owner and the name.
	Repository string
	// Private code must not be shown to those who can read only this repository.
	Private bool
	Path    string
	// Fragments are the text around each hit.
	Fragments []string
}

// vet finishes the look-up of a pull request, by rules that are the same on every forge.
func (s *site) vet(ctx context.Context, f Forge, number int64, found PullRequest, err error) (PullRequest, error) {
	switch {
	case faultOf(err).status == http.StatusNotFound:
		// A repository that the token may not see gives the same answer.
		if err := f.Probe(ctx); err != nil {
			return PullRequest{}, err
		}
		return PullRequest{}, review.Fail(review.RefNotFound, "the %s has no pull request %d; check the number", s.title, number)
	case err != nil:
		return PullRequest{}, err
	case found.HeadSHA == "" || found.BaseRef == "":
		return PullRequest{}, s.notReady(number)
	case found.Untrusted:
		trusted, err := f.CanWrite(ctx, User{found.AuthorID, found.Author})
		// An outage is no reason to hold a maintainer's change for approval; any other refusal fails closed.
		if Temporary(err) {
			return PullRequest{}, err
		}
		found.Untrusted = !trusted || err != nil
	}
	return found, nil
}

func (s *site) notReady(number int64) error {
	return Retryable(nil, review.Fail(review.RepositoryUnreachable, "the %s shows no commits for pull request %d yet; try again shortly", s.title, number))
}

// unlessMissing drops the error with which a forge says that a user is no member.
func unlessMissing(err error) error {
	if faultOf(err).status == http.StatusNotFound {
		return nil
	}
	return err
}

// entitled keeps, of those who approve, the ones whose approval counts.
func entitled(ctx context.Context, f Forge, number int64, approves map[User]bool) ([]User, error) {
	maps.DeleteFunc(approves, func(_ User, approved bool) bool { return !approved })
	if len(approves) == 0 {
		return nil, nil
	}
	pr, err := f.PullRequest(ctx, number)
	if err != nil {
		return nil, err
	}
	var approvers []User
	for _, who := range slices.SortedFunc(maps.Keys(approves), func(a, b User) int { return cmp.Compare(a.Login, b.Login) }) {
		writes, err := f.CanWrite(ctx, who)
		if err != nil {
			return nil, err
		}
		if writes && who.ID != pr.AuthorID {
			approvers = append(approvers, who)
		}
	}
	return approvers, nil
}
