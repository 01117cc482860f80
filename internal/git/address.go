package git

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"assay.dev/assay/internal/review"
)

// connectTimeout bounds the wait for a host that does not answer.
const connectTimeout = 6 * time.Second

var (
	scpLike      = regexp.MustCompile(`^(?:([^@/:\s]+)@)?([\w.-]+):([^:\s][^\n]*)$`)
	defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22"}
)

// connect picks the transport by the URL. No message repeats a URL that was not
// understood, as it may hold a password.
func connect(ctx context.Context, remote Remote, scratch string) (transport, error) {
	address, err := parseAddress(strings.TrimSpace(remote.URL))
	if err != nil {
		return nil, err
	}
	proxy, err := proxyFor(address, remote.Proxy)
	if err != nil {
		return nil, err
	}
	if address.Scheme == "ssh" {
		return dialSSH(ctx, address, proxy, remote.Credentials, scratch)
	}
	return newHTTP(address, proxy, remote, scratch)
}

func parseAddress(text string) (*url.URL, error) {
	if parts := scpLike.FindStringSubmatch(text); parts != nil && !strings.Contains(text, "://") {
		return &url.URL{Scheme: "ssh", User: url.User(parts[1]), Host: parts[2], Path: parts[3]}, nil
	}
	address, err := url.Parse(text)
	if err != nil || defaultPorts[address.Scheme] == "" || address.Hostname() == "" {
		return nil, review.Fail(review.RepositoryUnreachable, "the repository's URL must look like https://host/path, ssh://user@host/path or user@host:path")
	}
	if _, hasPassword := address.User.Password(); hasPassword {
		return nil, review.Fail(review.CredentialRefused, "the repository's URL holds a password; move it to a Secret")
	}
	if address.Scheme == "ssh" && strings.HasPrefix(address.Path, "/~") {
		address.Path = address.Path[1:]
	}
	return address, nil
}

// proxyFor returns the configured proxy, else that of the environment, else nil.
func proxyFor(address *url.URL, configured string) (*url.URL, error) {
	proxy, err := httpproxy.FromEnvironment().ProxyFunc()(address)
	if configured != "" {
		proxy, err = url.Parse(configured)
	}
	if err != nil || proxy != nil && proxy.Hostname() == "" {
		return nil, review.Fail(review.RepositoryUnreachable, "the proxy's URL must look like http://host:port")
	}
	return proxy, nil
}

func hostPort(address *url.URL) string {
	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), defaultPorts[address.Scheme]))
}

// dial connects to the first hop on the way to an address.
func dial(ctx context.Context, address, proxy *url.URL) (net.Conn, error) {
	dialer := net.Dialer{Timeout: connectTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", hostPort(cmp.Or(proxy, address)))
	if err != nil {
		return nil, unreachable(address, err.Error())
	}
	return conn, nil
}

func unreachable(address *url.URL, cause string) error {
	return review.Fail(review.RepositoryUnreachable, "cannot reach %s; check the URL, the proxy and any network policy: %s", address.Host, cause)
}
