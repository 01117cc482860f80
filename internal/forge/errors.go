package forge

import (
	"errors"
	"net/http"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// Temporary says whether err is an outage or a rate limit, so that asking again
// later may work.
func Temporary(err error) bool {
	_, ok := errors.AsType[temporary](err)
	return ok
}

type temporary struct{ *review.Failure }

func (t temporary) Unwrap() error { return t.Failure }

// refusal is an SDK's error, with the response that caused it.
type refusal struct {
	error
	status int
	header http.Header
}

// responseError joins an SDK's error to its response. Both may be nil.
func responseError(response *http.Response, err error) error {
	if err == nil || response == nil {
		return err
	}
	return refusal{err, response.StatusCode, response.Header}
}

func statusOf(err error) int {
	refused, _ := errors.AsType[refusal](err)
	return refused.status
}

// rateLimited allows for GitHub, which may say so with 403.
func (r refusal) rateLimited() bool {
	return r.status == http.StatusTooManyRequests || (r.status == http.StatusForbidden &&
		(r.header.Get("Retry-After") != "" || r.header.Get("X-Ratelimit-Remaining") == "0" || strings.Contains(r.Error(), "rate limit")))
}

// explain words an error for the user. It repeats nothing from a response's body.
func (r *repository) explain(err error) error {
	if err == nil {
		return nil
	}
	refused, ok := errors.AsType[refusal](err)
	switch {
	case !ok:
		return r.explainNetwork(err)
	case refused.rateLimited():
		return temporary{review.Fail(review.RepositoryUnreachable, "the %s is limiting the rate of calls; try again later", r.name)}
	case refused.status >= 500 || refused.status == http.StatusRequestTimeout:
		return temporary{review.Fail(review.RepositoryUnreachable, "the %s failed with HTTP %d; try again later", r.name, refused.status)}
	case refused.status == http.StatusUnauthorized || refused.status == http.StatusForbidden:
		if r.token == "" {
			return review.Fail(review.CredentialRefused, "the %s needs a token (HTTP %d); name a Secret with the key token in secretRef", r.name, refused.status)
		}
		return review.Fail(review.CredentialRefused, "the %s refused the token (HTTP %d); check that it has not expired, and may read the repository and its pull requests", r.name, refused.status)
	case refused.status == http.StatusNotFound:
		return review.Fail(review.RepositoryUnreachable, "the %s was not found; check url, forge and apiURL and, if it is private, that a token is set and may read it", r.name)
	case refused.status/100 == 3:
		return review.Fail(review.RepositoryUnreachable, "the %s redirects to %s, where the token does not follow; set url or apiURL to the final address",
			r.name, review.Clip(transport.Redact(transport.RedirectTarget(refused.header), r.token), maxCause))
	case refused.status/100 == 2 && strings.Contains(refused.header.Get("Content-Type"), "json"):
		return temporary{review.Fail(review.RepositoryUnreachable, "the %s sent a broken answer; try again later, or check forge and apiURL", r.name)}
	default:
		return review.Fail(review.RepositoryUnreachable, "the %s did not answer as that forge does (HTTP %d); check forge and apiURL", r.name, refused.status)
	}
}

// maxCause is how much of another's words a message repeats, in characters.
const maxCause = 300

func (r *repository) explainNetwork(err error) error {
	cause := review.Clip(transport.Redact(transport.Cause(err).Error(), r.token), maxCause)
	if advice := transport.Advice(err); advice != "" {
		return review.Fail(review.RepositoryUnreachable, "the %s cannot be reached (%s); %s", r.name, cause, advice)
	}
	return temporary{review.Fail(review.RepositoryUnreachable, "the %s cannot be reached (%s); check the URL and the proxy, and that the server is up", r.name, cause)}
}
