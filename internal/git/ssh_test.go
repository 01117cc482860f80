package git

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"assay.dev/assay/internal/review"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() (ssh.Signer, []byte) {
	_, key, _ := ed25519.GenerateKey(rand.Reader)
	return must(ssh.NewSignerFromKey(key)), pem.EncodeToMemory(must(ssh.MarshalPrivateKey(key, "")))
}

// serveSSH runs the real git-upload-pack for one key. Like most hosts, it has a
// second host key, of a kind that clients prefer.
func serveSSH(t *testing.T, acceptsEnv bool) (host string, credentials Credentials) {
	t.Helper()
	hostKey, _ := newKey()
	userKey, identity := newKey()
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), userKey.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(hostKey)
	config.AddHostKey(must(ssh.NewSignerFromKey(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)))))
	listener := must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if _, channels, requests, err := ssh.NewServerConn(conn, config); err == nil {
				go ssh.DiscardRequests(requests)
				for channel := range channels {
					go serveSession(t, channel, acceptsEnv)
				}
			}
		}
	}()
	host = listener.Addr().String()
	return host, Credentials{Identity: identity, KnownHosts: []byte(knownhosts.Line([]string{host}, hostKey.PublicKey()) + "\r\n")}
}

func serveSession(t *testing.T, opened ssh.NewChannel, acceptsEnv bool) {
	channel, requests, _ := opened.Accept()
	defer channel.Close()
	env := []string{"PATH=" + os.Getenv("PATH")}
	for request := range requests {
		var variable struct{ Name, Value string }
		var line struct{ Command string }
		_ = request.Reply(request.Type == "exec" || acceptsEnv, nil)
		if request.Type == "env" && acceptsEnv && ssh.Unmarshal(request.Payload, &variable) == nil {
			env = append(env, variable.Name+"="+variable.Value)
		}
		if request.Type == "exec" && ssh.Unmarshal(request.Payload, &line) == nil {
			cmd := exec.CommandContext(t.Context(), "git", "upload-pack", strings.Trim(strings.TrimPrefix(line.Command, "git-upload-pack "), "'"))
			cmd.Env, cmd.Stdout, cmd.Stderr = env, channel, channel.Stderr()
			stdin := must(cmd.StdinPipe())
			go func() { _, _ = io.Copy(stdin, channel); _ = stdin.Close() }()
			_ = cmd.Run()
			return
		}
	}
}

func TestFetchesOverSSH(t *testing.T) {
	r, _, _ := twoBranches(t)
	r.Git("config", "uploadpack.allowFilter", "true")
	for name, c := range map[string]struct{ acceptsEnv, proxied bool }{
		"protocol 2": {acceptsEnv: true}, "protocol 0": {}, "through a proxy": {acceptsEnv: true, proxied: true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			host, credentials := serveSSH(t, c.acceptsEnv)
			remote := Remote{URL: "ssh://git@" + host + r.Dir, Credentials: credentials}
			address, tunnels := proxy(t, host)
			if c.proxied {
				remote.Proxy = address
			}
			fetched, err := fetch(t, remote, feature)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(changedContent(g, fetched)).To(Equal(theChange))
			g.Expect(tunnels.Load() > 0).To(Equal(c.proxied))
		})
	}
}

func TestAFailedSSHFetchNamesItsCause(t *testing.T) {
	r, _, _ := twoBranches(t)
	host, right := serveSSH(t, true)
	stranger, identity := newKey()
	knownAs := func(host string) []byte { return []byte(knownhosts.Line([]string{host}, stranger.PublicKey())) }
	for name, c := range map[string]struct {
		credentials Credentials
		path, head  string
		reason      review.Reason
		says        string
	}{
		"no key":             {Credentials{}, r.Dir, "main", review.CredentialRefused, "needs a Secret"},
		"not a key":          {Credentials{Identity: []byte("x"), KnownHosts: right.KnownHosts}, r.Dir, "main", review.CredentialRefused, "must be an SSH private key"},
		"a wrong key":        {Credentials{Identity: identity, KnownHosts: right.KnownHosts}, r.Dir, "main", review.CredentialRefused, "refused the SSH key"},
		"an unknown host":    {Credentials{Identity: right.Identity, KnownHosts: knownAs("other.invalid")}, r.Dir, "main", review.CredentialRefused, "has no key for"},
		"a changed host key": {Credentials{Identity: right.Identity, KnownHosts: knownAs(host)}, r.Dir, "main", review.CredentialRefused, "host key"},
		"no such repository": {right, r.Dir + "/other", "main", review.RepositoryUnreachable, "does not appear to be a git repository"},
		"no such ref":        {right, r.Dir, "other", review.RefNotFound, `head "other"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := fetch(t, Remote{URL: "ssh://" + host + c.path, Credentials: c.credentials}, Refs{Base: "main", Head: c.head})
			NewWithT(t).Expect(err).To(failsWith(c.reason, c.says))
		})
	}
}

func TestReadsSSHAddresses(t *testing.T) {
	for text, want := range map[string][3]string{
		"git@example.invalid:acme/shop.git":            {"git", "example.invalid:22", "acme/shop.git"},
		"ssh://bot@example.invalid:2222/acme/shop.git": {"bot", "example.invalid:2222", "/acme/shop.git"},
		"ssh://example.invalid/~bot/shop.git":          {"", "example.invalid:22", "~bot/shop.git"},
	} {
		address := must(parseAddress(text))
		NewWithT(t).Expect([3]string{address.User.Username(), hostPort(address), address.Path}).To(Equal(want))
	}
}
