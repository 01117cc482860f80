package forge

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"assay.dev/assay/internal/transport"
)

// MaxDelivery is the size of the largest webhook that is read, in bytes.
const MaxDelivery = 5 << 20

// The reasons for refusing a webhook.
var (
	ErrTooLarge  = errors.New("the webhook is larger than 5 MiB")
	ErrUnsigned  = errors.New("the webhook's signature is missing or wrong; give the forge and Assay the same secret")
	ErrMalformed = errors.New("the webhook is malformed; set its content type to application/json")
)

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	// Ignored is any other event. Answer it with success, or GitLab disables the hook.
	Ignored EventKind = ""
	// PullRequestChanged is its opening or closing, a push, an edit or a review. On
	// Gitea a review is the only sign of its inline comments.
	PullRequestChanged EventKind = "PullRequestChanged"
	BranchPushed       EventKind = "BranchPushed"
	// Commented is a new comment on a pull request.
	Commented EventKind = "Commented"
)

// Event is a verified webhook. Webhooks come late, twice and out of order, so it
// says where to look, and the Forge says how things stand.
type Event struct {
	Kind EventKind
	// URLs are those of the repository: for a browser, and for git. See Identity.
	URLs []string
	// Number is the pull request's. It is 0 for BranchPushed.
	Number int64
	// Branch is set for BranchPushed.
	Branch string

	// Text is the comment's, for Commented.
	Text string
}

// webhook is how one kind of forge signs and words its events.
type webhook struct {
	verify func(d *Delivery, secret string) bool
	parse  func(d *Delivery) (Event, error)
}

// Delivery is a webhook that is not yet verified.
type Delivery struct {
	header http.Header
	body   []byte
}

// ReadDelivery reads a webhook, so that it can be tried with one secret or several.
func ReadDelivery(request *http.Request) (*Delivery, error) {
	if request.ContentLength > MaxDelivery {
		return nil, ErrTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(request.Body, MaxDelivery+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	case len(body) > MaxDelivery:
		return nil, ErrTooLarge
	}
	return &Delivery{request.Header, body}, nil
}

// Event verifies the delivery as one from that kind of forge, and only then
// parses it. An empty secret verifies nothing.
func (d *Delivery) Event(kindName, secret string) (Event, error) {
	kind, err := kindNamed(kindName)
	if err != nil {
		return Event{}, err
	}
	if secret, _ = transport.Credential(secret); secret == "" || !kind.webhook.verify(d, secret) {
		return Event{}, ErrUnsigned
	}
	event, err := kind.webhook.parse(d)
	event.URLs = slices.DeleteFunc(event.URLs, func(url string) bool { return Identity(url) == "" })
	if err != nil || !event.complete() {
		return Event{}, ErrMalformed
	}
	return event, nil
}

func (e *Event) complete() bool {
	return e.Kind == Ignored || len(e.URLs) > 0 && (e.Kind == BranchPushed || e.Number > 0)
}

// pushed describes a push, unless it is of a tag or deletes its branch.
func (e *Event) pushed(ref, after string) {
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && branch != "" && strings.Trim(after, "0") != "" {
		e.Kind, e.Branch = BranchPushed, branch
	}
}

func sign(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

// Identity is the same for each URL of one repository, whatever its scheme, port,
// user and case: "git.example.com/acme/shop". It is empty for what is no such URL.
func Identity(url string) string {
	clone, ok := parseCloneURL(strings.TrimSpace(url))
	if !ok {
		return ""
	}
	return clone.host + "/" + strings.ToLower(clone.path)
}
