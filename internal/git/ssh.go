package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"assay.dev/assay/internal/review"
)

// sshTransport speaks SSH in this process and hands git the two ends of the
// conversation as file descriptors. OpenSSH's client would need a passwd entry
// for the pod's user, and the private key in a file.
type sshTransport struct {
	address *url.URL
	client  *ssh.Client
}

func dialSSH(ctx context.Context, address, proxy *url.URL, credentials Credentials, scratch string) (transport, error) {
	config, err := sshConfig(address, credentials, scratch)
	if err != nil {
		return nil, err
	}
	conn, err := dial(ctx, address, proxy)
	if err != nil {
		return nil, err
	}
	handshake, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()
	defer context.AfterFunc(handshake, func() { _ = conn.Close() })()
	client, err := shakeHands(conn, address, proxy, config)
	if err == nil {
		return &sshTransport{address: address, client: client}, nil
	}
	_ = conn.Close() // err is the one to tell
	if _, changed := errors.AsType[*knownhosts.KeyError](err); changed || strings.Contains(err.Error(), "algorithm for host key") {
		return nil, review.Fail(review.CredentialRefused, "%s showed a host key that known_hosts lacks; if its key has really changed, update the Secret", address.Host)
	}
	if strings.Contains(err.Error(), "unable to authenticate") {
		return nil, review.Fail(review.CredentialRefused, "%s refused the SSH key of user %q; add its public key to the repository", address.Host, config.User)
	}
	return nil, unreachable(address, err.Error())
}

func sshConfig(address *url.URL, credentials Credentials, scratch string) (*ssh.ClientConfig, error) {
	if len(credentials.Identity) == 0 || len(credentials.KnownHosts) == 0 {
		return nil, review.Fail(review.CredentialRefused, "an SSH URL needs a Secret with a private key (identity) and the host's keys (known_hosts)")
	}
	signer, err := ssh.ParsePrivateKey(credentials.Identity)
	if err != nil {
		return nil, review.Fail(review.CredentialRefused, "the identity must be an SSH private key without a passphrase: %v", err)
	}
	file := filepath.Join(scratch, "known_hosts")
	if err := os.WriteFile(file, credentials.KnownHosts, 0o600); err != nil {
		return nil, err
	}
	verify, err := knownhosts.New(file)
	if err != nil {
		return nil, review.Fail(review.CredentialRefused, "known_hosts must hold lines as ssh-keyscan prints them: %v", err)
	}
	algorithms := knownAlgorithms(verify, hostPort(address))
	if len(algorithms) == 0 {
		return nil, review.Fail(review.CredentialRefused, "known_hosts has no key for %s; add the line that ssh-keyscan prints for it", knownhosts.Normalize(hostPort(address)))
	}
	if bytes.Contains(credentials.KnownHosts, []byte("@cert-authority")) {
		algorithms = nil // an authority's key says nothing of the host's own
	}
	return &ssh.ClientConfig{
		User: cmp.Or(address.User.Username(), "git"), Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)},
		HostKeyCallback: verify, HostKeyAlgorithms: algorithms,
	}, nil
}

// knownAlgorithms lists the kinds of key that are known for a host, so that it
// does not show another kind. Verifying a key that nobody has reveals them.
func knownAlgorithms(verify ssh.HostKeyCallback, host string) []string {
	nobody, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize)) // it has the right size
	mismatch, ok := errors.AsType[*knownhosts.KeyError](verify(host, &net.TCPAddr{}, nobody))
	if !ok {
		return nil
	}
	var algorithms []string
	for _, known := range mismatch.Want {
		if known.Key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		algorithms = append(algorithms, known.Key.Type())
	}
	return algorithms
}

func shakeHands(conn net.Conn, address, proxy *url.URL, config *ssh.ClientConfig) (*ssh.Client, error) {
	if proxy != nil {
		var err error
		if conn, err = tunnel(conn, hostPort(address), proxy); err != nil {
			return nil, err
		}
	}
	secured, channels, requests, err := ssh.NewClientConn(conn, hostPort(address), config)
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(secured, channels, requests), nil
}

// tunnelled is a connection whose first bytes may already be in a buffer.
type tunnelled struct {
	net.Conn
	buffered *bufio.Reader
}

func (t tunnelled) Read(p []byte) (int, error) { return t.buffered.Read(p) }

func tunnel(conn net.Conn, target string, proxy *url.URL) (net.Conn, error) {
	if proxy.Scheme != "http" {
		return nil, errors.New("SSH can go only through an http:// proxy")
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if password, set := proxy.User.Password(); set {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(proxy.User.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(conn)
	response, err := http.ReadResponse(buffered, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the proxy answered %s", response.Status)
	}
	return tunnelled{conn, buffered}, nil
}

func (t *sshTransport) close() { _ = t.client.Close() } // nothing is left to say

func (t *sshTransport) run(ctx context.Context, git program, stdin string, args ...string) error {
	session, err := t.client.NewSession()
	if err != nil {
		return unreachable(t.address, err.Error())
	}
	defer session.Close()
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer ours.Close()
	defer theirs.Close()
	complaint, err := t.startServer(session, ours)
	if err != nil {
		return unreachable(t.address, err.Error())
	}
	cmd := git.withEnv("GIT_ALLOW_PROTOCOL=fd").withConfig("remote.origin.url", "fd::3").command(ctx, strings.NewReader(stdin), args...)
	cmd.ExtraFiles = []*os.File{theirs}
	if _, err = output(ctx, cmd); !says(err, "Could not read from remote repository") {
		return err
	}
	var said string
	select {
	case said = <-complaint:
	case <-time.After(time.Second):
	}
	return review.Fail(review.RepositoryUnreachable, "%s does not serve %s to this key; check the URL and the key's access: %s", t.address.Host, t.address.Path, said)
}

// socketPair is a socket and no pipe because git ends a conversation by shutting it
// down. A pipe would stay open in git's parent, and the server would wait for ever.
func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(ends[0]), "ssh"), os.NewFile(uintptr(ends[1]), "git")
	defer file.Close()
	connection, err := net.FileConn(file)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return connection.(*net.UnixConn), theirs, nil
}

// startServer runs git-upload-pack on the host. The channel yields its error output once it has ended.
func (t *sshTransport) startServer(session *ssh.Session, git *net.UnixConn) (<-chan string, error) {
	var stderr strings.Builder
	session.Stdin, session.Stdout, session.Stderr = git, git, &stderr
	// Git follows whichever protocol the server opens with, so a refusal does no harm.
	_ = session.Setenv("GIT_PROTOCOL", "version=2")
	if err := session.Start("git-upload-pack '" + strings.ReplaceAll(t.address.Path, "'", `'\''`) + "'"); err != nil {
		return nil, err
	}
	complaint := make(chan string, 1)
	go func() {
		_ = session.Wait() // git reports how the conversation went
		_ = git.CloseWrite()
		complaint <- strings.Join(strings.Fields(stderr.String()), " ")
	}()
	return complaint, nil
}
