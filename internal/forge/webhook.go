package forge

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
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
	// PullRequestOpened also stands for one that is reopened.
	PullRequestOpened EventKind = "PullRequestOpened"
	PullRequestPushed EventKind = "PullRequestPushed"
	// PullRequestEdited is a change of title, text, base, labels or draft state.
	PullRequestEdited EventKind = "PullRequestEdited"
	PullRequestClosed EventKind = "PullRequestClosed"
	BranchPushed      EventKind = "BranchPushed"
	// Commented is a new comment on a pull request.
	Commented EventKind = "Commented"
	// Reviewed is a review or an approval, given or withdrawn. On Gitea it is the only
	// sign of the review's inline comments.
	Reviewed     EventKind = "Reviewed"
	BuildChanged EventKind = "BuildChanged"
)

// Event is a verified webhook. Webhooks come late, twice and out of order, so it
// says where to look, and the Forge says how things stand.
type Event struct {
	// Delivery is the same when the forge delivers the event again.
	Delivery string
	Kind     EventKind
	// URLs are those of the repository: for a browser, and for git. See Identity.
	URLs []string
	// Number is the pull request's. It is 0 for BranchPushed and BuildChanged.
	Number int64
	// Branch is set for BranchPushed.
	Branch string
	// Commit is the head that was pushed or built, if the event names one.
	Commit string
	// Text is the comment's, for Commented.
	Text   string
	Sender User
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

// maxDeliveryID is longer than any forge's.
const maxDeliveryID = 128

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
	if err != nil || len(event.Delivery) > maxDeliveryID || !event.complete() {
		return Event{}, ErrMalformed
	}
	event.Delivery = cmp.Or(event.Delivery, review.Digest(string(d.body)))
	return event, nil
}

func (e *Event) complete() bool {
	switch {
	case e.Kind == Ignored:
		return true
	case len(e.URLs) == 0 || strings.Trim(e.Commit, "0123456789abcdef") != "":
		return false
	case e.Kind == BranchPushed || e.Kind == BuildChanged:
		return e.Commit != ""
	}
	return e.Number > 0
}

// pushed describes a push, unless it is of a tag or deletes its branch.
func (e *Event) pushed(ref, after string) {
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && branch != "" && strings.Trim(after, "0") != "" {
		e.Kind, e.Branch, e.Commit = BranchPushed, branch, after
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
