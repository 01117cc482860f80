package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
)

const maxRedirects = 5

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
