package harness

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"text/template"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// GiteaUser owns every repository.
const GiteaUser = "acme"

//go:embed app.ini
var giteaConfig string

// Gitea is a running Gitea, over HTTP and SSH.
type Gitea struct {
	*Server
	// URL has no final slash.
	URL string
	// Token may do all that GiteaUser may. It also serves as git's password.
	Token string
	// KnownHosts is the line that vouches for its SSH server.
	KnownHosts string
	// sudo is the user in whose name calls are made, if not GiteaUser.
	sudo string
}

// The other users. A repository that is Shared lets the first two push.
const (
	Author     = "author"
	Maintainer = "maintainer"
	Outsider   = "outsider"
)

// As returns the Gitea as another user calls it.
func (g *Gitea) As(user string) *Gitea {
	as := *g
	as.sudo = user
	return &as
}

// StartGitea starts a Gitea that keeps all its files in dir.
func (c *Cluster) StartGitea(ctx context.Context, dir string) (*Gitea, error) {
	web, webErr := c.FreeAddress(ctx)
	shell, shellErr := c.FreeAddress(ctx)
	hostKey, keyErr := NewSSHKey()
	if err := errors.Join(webErr, shellErr, keyErr); err != nil {
		return nil, err
	}
	if err := configureGitea(dir, web, shell, hostKey); err != nil {
		return nil, err
	}
	g := &Gitea{URL: "http://" + web.String(), KnownHosts: knownhosts.Line([]string{shell.String()}, hostKey.Public)}
	config := "--config=" + filepath.Join(dir, "app.ini")
	var err error
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", GiteaUser, "--email", "acme@example.invalid", "--password", rand.Text(), "--must-change-password=false"},
		{"admin", "user", "generate-access-token", "--username", GiteaUser, "--scopes", "all", "--raw"},
	} {
		if g.Token, err = output(Command(ctx, dir, "gitea", append([]string{config}, args...)...)); err != nil {
			return nil, err
		}
	}
	// Gitea's warnings come first, on the same stream.
	g.Token = g.Token[strings.LastIndex(g.Token, "\n")+1:]
	g.Server, err = Serve(ctx, dir, web, "gitea", config, "web")
	for _, name := range []string{Author, Maintainer, Outsider} {
		if err == nil {
			user := map[string]any{"username": name, "email": name + "@example.invalid", "password": rand.Text(), "must_change_password": false}
			err = g.Call(ctx, http.MethodPost, "/admin/users", user, nil)
		}
	}
	return g, err
}

func configureGitea(dir string, web, shell *net.TCPAddr, hostKey *SSHKey) error {
	account, err := user.Current()
	if err != nil {
		return err
	}
	var config bytes.Buffer
	values := map[string]any{"Dir": dir, "User": account.Username, "HTTP": web, "SSH": shell}
	if err := template.Must(template.New("app.ini").Parse(giteaConfig)).Execute(&config, values); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "app.ini"), config.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "host_key"), []byte(hostKey.Private), 0o600),
	)
}

// Call calls the API, at a path below /api/v1, and decodes its answer into out unless that is nil.
func (g *Gitea) Call(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, g.URL+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "token "+g.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Sudo", g.sudo)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	case err != nil || out == nil:
		return err
	}
	return json.Unmarshal(answer, out)
}

// SSHKey is a key pair.
type SSHKey struct {
	// Private is in OpenSSH's format.
	Private string
	Public  ssh.PublicKey
}

// NewSSHKey makes a key pair.
func NewSSHKey() (*SSHKey, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return nil, err
	}
	key := &SSHKey{Private: string(pem.EncodeToMemory(block))}
	key.Public, err = ssh.NewPublicKey(public)
	return key, err
}

func (k *SSHKey) authorized() string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.Public)))
}
