package forge

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// fault is a failed call.
type fault struct {
	*review.Failure
	// status is 0 unless the server refused the call for good.
	status    int
	temporary bool
	wait      time.Duration
}

func (f fault) Unwrap() error { return f.Failure }

func faultOf(err error) fault {
	found, _ := errors.AsType[fault](err)
	return found
}

// Temporary says whether err is an outage or a rate limit, so that asking again
// later may work.
func Temporary(err error) bool { return faultOf(err).temporary }

// RetryAfter is how long the server asked to be left alone, or 0.
func RetryAfter(err error) time.Duration { return faultOf(err).wait }

// Rejected says whether the forge refused what was sent, such as a note's anchor.
func Rejected(err error) bool {
	status := faultOf(err).status
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

// Retryable makes a failure Temporary, with the wait that a response's header
// asks for. The header may be nil.
func Retryable(header http.Header, failure *review.Failure) error {
	return fault{Failure: failure, temporary: true, wait: askedWait(header)}
}

const (
	// defaultWait is what GitHub asks of a client that is limited and told no time.
	defaultWait = time.Minute
	// maxWait is the longest window of any forge's rate limit.
	maxWait = time.Hour
)

func askedWait(header http.Header) time.Duration {
	var wait time.Duration
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = time.Until(date)
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		wait = time.Until(time.Unix(reset, 0))
	}
	return min(max(wait, 0), maxWait)
}

// rateLimited allows for GitHub, which may say so with 403.
func rateLimited(response *http.Response, err error) bool {
	return response.StatusCode == http.StatusTooManyRequests || (response.StatusCode == http.StatusForbidden &&
		(response.Header.Get("Retry-After") != "" || response.Header.Get("X-Ratelimit-Remaining") == "0" || strings.Contains(err.Error(), "rate limit")))
}

func (s *site) limited(header http.Header) error {
	wait := askedWait(header)
	if wait == 0 {
		wait = defaultWait
	}
	return fault{Failure: review.Fail(review.RepositoryUnreachable, "the %s is limiting the rate of calls; try again later", s.title), temporary: true, wait: wait}
}

// explain words an SDK's error for the user. It repeats nothing from a response's
// body. Both arguments may be nil.
func (s *site) explain(response *http.Response, err error) error {
	if explained, ok := errors.AsType[fault](err); ok {
		return explained
	}
	switch {
	case err == nil:
		return nil
	case response == nil:
		return s.explainNetwork(err)
	case rateLimited(response, err):
		return s.limited(response.Header)
	}
	switch status := response.StatusCode; {
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return Retryable(response.Header, review.Fail(review.RepositoryUnreachable, "the %s failed with HTTP %d; try again later", s.title, status))
	case status/100 == 2 && strings.Contains(response.Header.Get("Content-Type"), "json"):
		return Retryable(nil, review.Fail(review.RepositoryUnreachable, "the %s sent a broken answer; try again later, or check forge and apiURL", s.title))
	}
	return fault{Failure: s.explainRefusal(response), status: response.StatusCode}
}

func (s *site) explainRefusal(response *http.Response) *review.Failure {
	status := response.StatusCode
	writing := response.Request != nil && response.Request.Method != http.MethodGet
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case denied && s.anonymous:
		return review.Fail(review.CredentialRefused, "the %s needs a token (HTTP %d); name a Secret with the key token in secretRef", s.title, status)
	case denied && writing:
		return review.Fail(review.CredentialRefused, "the %s refused the token (HTTP %d); check that it has not expired, and may write comments and commit statuses", s.title, status)
	case denied:
		return review.Fail(review.CredentialRefused, "the %s refused the token (HTTP %d); check that it has not expired, and may read the repository and its pull requests", s.title, status)
	case status == http.StatusNotFound:
		return review.Fail(review.RepositoryUnreachable, "the %s was not found; check url, forge and apiURL and, if it is private, that a token is set and may read it", s.title)
	case status/100 == 3:
		return review.Fail(review.RepositoryUnreachable, "the %s redirects to %s, where the token does not follow; set url or apiURL to the final address",
			s.title, review.Clip(transport.Redact(transport.RedirectTarget(response.Header), s.token), maxCause))
	case status/100 == 4 && writing:
		return review.Fail(review.RepositoryUnreachable, "the %s rejected a write (HTTP %d); check that it has not moved or been archived, and that the pull request is not locked", s.title, status)
	}
	return review.Fail(review.RepositoryUnreachable, "the %s did not answer as that forge does (HTTP %d); check forge and apiURL", s.title, status)
}

// misconfigured explains why an SDK would not make a client.
func (s *site) misconfigured(err error) error {
	return review.Fail(review.RepositoryUnreachable, "the %s: %s; check apiURL", s.title, err)
}

// maxCause is how much of another's words a message repeats, in characters.
const maxCause = 300

func (s *site) explainNetwork(err error) error {
	cause := review.Clip(transport.Redact(transport.Cause(err).Error(), s.token), maxCause)
	if advice := transport.Advice(err); advice != "" {
		return review.Fail(review.RepositoryUnreachable, "the %s cannot be reached (%s); %s", s.title, cause, advice)
	}
	return Retryable(nil, review.Fail(review.RepositoryUnreachable, "the %s cannot be reached (%s); check the URL and the proxy, and that the server is up", s.title, cause))
}
