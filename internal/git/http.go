package git

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// suspectAfter is how long a fetch runs before the host is checked for life.
const suspectAfter = 3 * time.Second

// httpTransport lets git speak HTTP itself. Credentials reach git only through its environment.
type httpTransport struct {
	address, proxy *url.URL
	config         []string
	// secrets are cut from what git prints, since a server may echo them.
	secrets       []string
	authenticated bool
}

func newHTTP(address, proxy *url.URL, remote Remote, scratch string) (transport, error) {
	username := cmp.Or(strings.TrimSpace(remote.Username), address.User.Username(), "x-access-token")
	address.User = nil
	t := &httpTransport{address: address, proxy: proxy, config: []string{"http.lowSpeedLimit", "1", "http.lowSpeedTime", "60"}}
	// A Secret made from a file ends in a newline.
	if token := strings.TrimSpace(remote.BearerToken); token != "" {
		t.authenticate("Bearer", token)
	} else if password := strings.TrimSpace(remote.Password); password != "" {
		t.authenticate("Basic", base64.StdEncoding.EncodeToString([]byte(username+":"+password)))
		t.secrets = append(t.secrets, password)
	}
	if proxy != nil {
		t.config = append(t.config, "http.proxy", proxy.String())
		if password, _ := proxy.User.Password(); password != "" {
			t.secrets = append(t.secrets, proxy.User.String(), password)
		}
	}
	if remote.CABundle == "" {
		return t, nil
	}
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(remote.CABundle)) {
		return nil, review.Fail(review.RepositoryUnreachable, "the repository's caBundle holds no PEM certificate")
	}
	bundle := filepath.Join(scratch, "ca.pem")
	t.config = append(t.config, "http.sslCAInfo", bundle, "http.proxySSLCAInfo", bundle)
	return t, os.WriteFile(bundle, []byte(remote.CABundle), 0o600)
}

func (t *httpTransport) authenticate(scheme, value string) {
	// Git would send the header on to wherever a redirect points.
	t.config = append(t.config, "http.extraHeader", "Authorization: "+scheme+" "+value, "http.followRedirects", "false")
	t.secrets, t.authenticated = append(t.secrets, value), true
}

func (t *httpTransport) close() {}

func (t *httpTransport) run(ctx context.Context, git program, stdin string, args ...string) error {
	ctx, stop := t.watch(ctx)
	defer stop()
	git = git.withEnv("GIT_ALLOW_PROTOCOL=http:https").withConfig(t.config...)
	_, err := git.withConfig("remote.origin.url", t.address.String()).run(ctx, stdin, args...)
	if path := strings.TrimSuffix(t.address.Path, "/"); says(err, redirected) && !strings.HasSuffix(path, ".git") {
		// GitLab redirects a project's page to its repository.
		t.address.Path, t.address.RawPath = path+".git", ""
		_, err = git.withConfig("remote.origin.url", t.address.String()).run(ctx, stdin, args...)
	}
	return t.explain(err)
}

// watch ends a slow fetch if the host takes no connections, which git alone would wait minutes to learn.
func (t *httpTransport) watch(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(suspectAfter, func() {
		conn, err := dial(ctx, t.address, t.proxy)
		if err != nil {
			cancel(err)
			return
		}
		_ = conn.Close() // nothing was sent
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

const redirected = "returned error: 30"

func (t *httpTransport) explain(err error) error {
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		return err
	}
	refused := says(err, "could not read Username", "Authentication failed", "returned error: 401", "returned error: 403")
	absent := says(err, "' not found", "returned error: 404", "not valid: is this a git repository", "dumb http")
	for _, secret := range t.secrets {
		exit.stderr = strings.ReplaceAll(exit.stderr, secret, review.MaskPrefix+"credential]")
	}
	switch {
	case refused && t.authenticated:
		return review.Fail(review.CredentialRefused, "%s refused the credential; check that it has not expired and may read the repository", t.address)
	case refused:
		return review.Fail(review.CredentialRefused, "%s wants a credential; check the URL and, if the repository is private, give it a Secret", t.address)
	case absent:
		return review.Fail(review.RepositoryUnreachable, "there is no git repository at %s, or it is private; check the URL and the credential", t.address)
	case says(err, redirected):
		return review.Fail(review.RepositoryUnreachable, "%s redirects elsewhere, and a credential follows no redirect; use the repository's present URL", t.address)
	case says(err, "certificate"):
		return review.Fail(review.RepositoryUnreachable, "the certificate of %s is not trusted; set caBundle to the CA that signed it: %s", t.address.Host, exit.stderr)
	case says(err, "unable to access"):
		return unreachable(t.address, exit.stderr)
	}
	return err
}
