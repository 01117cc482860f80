package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

const (
	maxRedirects = 5
	// shortestCredential spares messages a placeholder key such as "x".
	shortestCredential = 4
)

// Client returns a client that follows a redirect only to the same scheme, host
// and port, and otherwise returns the redirect itself. Go's default would hand a
// key in a header of the provider's own, such as x-api-key, to any host.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{
		Transport: transport,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			first := via[0]
			// After 301, 302 or 303, Go would repeat a POST as a GET.
			if len(via) > maxRedirects || next.Method != first.Method ||
				next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// Advice says what to change if err comes from a setting, so that trying again
// is of no use. For any other error it is empty.
func Advice(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "check the URL, or add the server's authority to the CA bundle"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return "the server does not speak HTTPS; check the URL's scheme and port"
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return "check the URL's host name"
	}
	return ""
}

// Redact makes a server's or a library's words fit for a message: one printable
// line, without the credential that was sent.
func Redact(text, credential string) string {
	if len(credential) >= shortestCredential {
		text = strings.ReplaceAll(text, credential, "[redacted]")
	}
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return r == ' ' || !unicode.IsPrint(r)
	}), " ")
}

// Credential trims what editors and `echo` leave around a key or token, and says
// whether a header can carry the rest.
func Credential(text string) (credential string, ok bool) {
	credential = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	return credential, !strings.ContainsFunc(credential, func(r rune) bool { return r < ' ' || r > '~' })
}

// Cause is err without the URL that net/http puts before it.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// RedirectTarget is where a redirect leads, without what may be a credential.
func RedirectTarget(header http.Header) string {
	target, err := url.Parse(header.Get("Location"))
	if err != nil {
		return "an invalid address"
	}
	return (&url.URL{Scheme: target.Scheme, Host: target.Host, Path: target.Path}).String()
}
