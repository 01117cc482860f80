package gittest

import (
	"bytes"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
)

// Options says how a repository is served. The zero value is an open, modern server.
type Options struct {
	// Username and Password, if set, are demanded by basic authentication.
	Username, Password string
	// BearerToken, if set, is demanded in the Authorization header.
	BearerToken string
	// TLS serves HTTPS, with a certificate that only Server.CABundle trusts.
	TLS bool
	// Legacy serves as old hosts do: protocol 0, no filters and no commits by ID.
	Legacy bool
}

// Server is a repository served over smart HTTP until the test ends.
type Server struct {
	URL      string
	CABundle string
}

// Serve serves the repository on the loopback interface.
func (r *Repository) Serve(options Options) Server {
	r.t.Helper()
	server := httptest.NewUnstartedServer(r.Handler(options))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.t.Cleanup(server.Close)
	if !options.TLS {
		server.Start()
		return Server{URL: server.URL + "/repository.git"}
	}
	server.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return Server{URL: server.URL + "/repository.git", CABundle: string(certificate)}
}

// Handler serves the repository at /repository.git through `git http-backend`.
func (r *Repository) Handler(options Options) http.Handler {
	r.t.Helper()
	git, err := exec.LookPath("git")
	r.must(err)
	modern := strconv.FormatBool(!options.Legacy)
	backend := http.StripPrefix("/repository.git", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append(environment(),
			"GIT_PROJECT_ROOT="+filepath.Join(r.Dir, ".git"), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_COUNT=2",
			"GIT_CONFIG_KEY_0=uploadpack.allowFilter", "GIT_CONFIG_VALUE_0="+modern,
			"GIT_CONFIG_KEY_1=uploadpack.allowAnySHA1InWant", "GIT_CONFIG_VALUE_1="+modern),
	})
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !options.admit(request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		if options.Legacy {
			request.Header.Del("Git-Protocol")
		}
		// CGI has no chunked bodies, which git sends when it wants many objects.
		body, err := io.ReadAll(request.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request.Body, request.ContentLength, request.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		backend.ServeHTTP(w, request)
	})
}

func (o Options) admit(request *http.Request) bool {
	if o.BearerToken != "" {
		return request.Header.Get("Authorization") == "Bearer "+o.BearerToken
	}
	username, password, _ := request.BasicAuth()
	return o.Password == "" || username == o.Username && password == o.Password
}
