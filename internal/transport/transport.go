// Package transport makes the HTTP transport for calls to models and forges.
package transport

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// connectTimeout is short, so that a mistyped address shows in seconds.
	connectTimeout = 5 * time.Second
	// idleConnections keeps the connections of parallel slices open between calls.
	idleConnections = 32
)

// New returns a transport that trusts the system's authorities and those of
// caBundle, which is PEM. It goes through proxy or, if that is empty, through
// the one that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose.
func New(caBundle, proxy string) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     time.Minute,
	}
	if strings.TrimSpace(caBundle) != "" {
		roots, err := rootsWith(caBundle)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	if proxy = strings.TrimSpace(proxy); proxy != "" {
		address, err := parseProxy(proxy)
		if err != nil {
			return nil, err
		}
		transport.Proxy = http.ProxyURL(address)
	}
	return transport, nil
}

func rootsWith(bundle string) (*x509.CertPool, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificate authorities: %w", err)
	}
	if !roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(bundle, "\ufeff"))) {
		return nil, errors.New("the CA bundle holds no certificate; give PEM text that starts with -----BEGIN CERTIFICATE-----")
	}
	return roots, nil
}

// parseProxy leaves the address out of its error, as it may hold a password.
func parseProxy(proxy string) (*url.URL, error) {
	if !strings.Contains(proxy, "://") {
		proxy = "http://" + proxy // as curl and git read it
	}
	address, err := url.Parse(proxy)
	if err != nil || address.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
		return nil, errors.New("the proxy is not an http, https or socks5 URL; write it like http://proxy.example.com:3128")
	}
	return address, nil
}
