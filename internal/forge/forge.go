// Package forge talks to the servers that host pull requests, and reads their
// webhooks. Each kind of forge is a few files and one line in kinds.
package forge

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// requestTimeout keeps a silent server from holding up a reconciler.
const requestTimeout = 15 * time.Second

// Config says how to reach a repository's forge.
type Config struct {
	// Kind is GitHub, GitLab or Gitea.
	Kind string
	// URL is the clone URL: http, https, ssh, or git@host:path.
	URL string
	// APIURL is the API's base. Empty means the one that URL implies.
	APIURL string
	// Token may be empty for a public repository.
	Token string
	// AppID and AppKey, which is PEM, sign in as a GitHub App in place of Token.
	AppID, AppKey   string
	CABundle, Proxy string
}

// Forge is one repository on a forge. Its errors wrap a *review.Failure; see also
// Temporary, RetryAfter and Rejected.
//
// It is safe for concurrent use, and worth keeping: it remembers its account, an
// App's token, and what makes polling cheap. Some forges are also a Resolver, a
// Suggester, a CodeSearcher or a GitTokenSource.
type Forge interface {
	Repository
	People
	Conversation
	StatusBoard
}

// Repository reads what there is to review.
type Repository interface {
	// Probe checks that the repository is there, and that the token may read it.
	Probe(ctx context.Context) error
	// PullRequest looks up a pull or merge request.
	PullRequest(ctx context.Context, number int64) (PullRequest, error)
	// OpenPullRequests asks for nobody's rights, so every fork is Untrusted in it.
	// Like Branches it is meant for polling: a repeated call is a conditional
	// request, which GitHub does not count against the rate limit.
	OpenPullRequests(ctx context.Context) ([]PullRequest, error)
	// ChangedPaths lists a pull request's files, the renamed ones by both names. complete is false if there may be more.
	ChangedPaths(ctx context.Context, number int64) (paths []string, complete bool, err error)
	// Branches maps each branch's name to its head.
	Branches(ctx context.Context) (map[string]string, error)
}

// People says who is who.
type People interface {
	// Self is the account that Assay acts as.
	Self(ctx context.Context) (User, error)
	// CanWrite says whether the user may push. It fails if the token may not know.
	CanWrite(ctx context.Context, who User) (bool, error)
	// Approvers lists those who may push, are not the author, and whose approval
	// of exactly that head stands.
	Approvers(ctx context.Context, number int64, head string) ([]User, error)
}

// Conversation reads and writes a pull request's comments. Bodies are sent as
// they are: package publish makes text inert.
type Conversation interface {
	// Comments lists the published comments, inline ones too, oldest first.
	Comments(ctx context.Context, number int64) ([]Comment, error)
	// Post adds a comment to the conversation.
	Post(ctx context.Context, number int64, body string) (Comment, error)
	// Annotate comments on lines of the diff that ends at head. After an error,
	// any of the notes may have been posted.
	Annotate(ctx context.Context, number int64, head string, notes []Note) error
	Edit(ctx context.Context, number int64, comment Comment, body string) error
	// Reply answers in the comment's thread if the forge can, else in the conversation.
	Reply(ctx context.Context, number int64, to Comment, body string) error
}

// StatusBoard reads and writes what is said of a commit.
type StatusBoard interface {
	// Statuses lists the latest status or check run of each name.
	Statuses(ctx context.Context, commit string) ([]Status, error)
	// SetStatus writes a commit status or, for a GitHub App, a check run.
	SetStatus(ctx context.Context, commit string, status Status) error
}

// Resolver is a forge whose threads can be resolved.
type Resolver interface {
	// Resolve resolves the threads that these comments start, or opens them again.
	Resolve(ctx context.Context, number int64, threads []Comment, resolved bool) error
}

// Suggester is a forge that applies a replacement with one click.
type Suggester interface {
	// SuggestionTag is the code fence's language that replaces a note's lines, or
	// empty if there are too many.
	SuggestionTag(lines int) string
}

// CodeSearcher is a forge that searches its owner's other repositories.
type CodeSearcher interface {
	// SearchCode finds a literal term. complete is false if there may be more.
	SearchCode(ctx context.Context, term string) (matches []Match, complete bool, err error)
}

// GitTokenSource is a forge that issues credentials for git.
type GitTokenSource interface {
	// GitToken can only read this repository's contents. It goes with GitUser.
	GitToken(ctx context.Context) (string, error)
}

type kind struct {
	gitUser string
	locate  func(clone cloneURL, apiURL string) location
	open    func(*site) (Forge, error)
	webhook webhook
}

var kinds = map[string]kind{
	"GitHub": {"x-access-token", locateGitHub, openGitHub, webhook{verifyGitHub, parseGitHub}},
	"GitLab": {"oauth2", locateGitLab, openGitLab, webhook{verifyGitLab, parseGitLab}},
	"Gitea":  {"x-access-token", locateGitea, openGitea, webhook{verifyGitea, parseGitea}},
}

// GitUser is the user name that goes with a token for git over HTTPS. It is
// empty for a server that is no known forge.
func GitUser(kind string) string { return kinds[kind].gitUser }

func kindNamed(name string) (kind, error) {
	found, ok := kinds[name]
	if !ok {
		return kind{}, review.Fail(review.RepositoryUnreachable, "the forge %q is unknown; use GitHub, GitLab or Gitea", name)
	}
	return found, nil
}

// site is where a repository is, and how to call it.
type site struct {
	location
	// title names the repository in messages.
	title, token string
	// anonymous is true if there is no credential of any kind.
	anonymous bool
	http      *http.Client
	account   once[User]
}

// New checks config. It makes no network call.
func New(config Config) (Forge, error) {
	kind, err := kindNamed(config.Kind)
	if err != nil {
		return nil, err
	}
	token, ok := transport.Credential(config.Token)
	if !ok {
		return nil, review.Fail(review.CredentialRefused, "the forge's token holds a line break or a character that no token has; copy it again")
	}
	at, err := locate(kind, config)
	if err != nil {
		return nil, err
	}
	roundTripper, err := transport.New(config.CABundle, config.Proxy)
	if err != nil {
		return nil, review.Fail(review.RepositoryUnreachable, "%s", err)
	}
	isApp := config.AppID != "" || config.AppKey != ""
	s := &site{
		location: at, title: fmt.Sprintf("%s repository %s at %s", config.Kind, at.path, at.api),
		token: token, anonymous: token == "" && !isApp, http: transport.Client(&conditional{next: roundTripper}),
	}
	s.http.Timeout = requestTimeout
	switch {
	case !isApp:
		return kind.open(s)
	case config.Kind != "GitHub":
		return nil, review.Fail(review.CredentialRefused, "only GitHub has Apps; give %s a token", config.Kind)
	}
	return openGitHubApp(s, config.AppID, config.AppKey)
}
