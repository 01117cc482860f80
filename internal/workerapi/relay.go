package workerapi

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// relayed reports whether the run's prepare Job fetches through the manager. It
// does when the only credential is the forge's token, which may write and so
// must stay out of pods.
func (c *call) relayed() bool {
	repository := &c.book.Admission().Repository
	return c.task.Kind == review.KindPrepare && repository.SecretRef != nil && repository.CloneSecretRef == nil
}

func (c *call) relayFetch() error {
	if !c.relayed() {
		return refuse(http.StatusForbidden, "this run does not fetch through the manager")
	}
	return c.relay(&c.book.Admission().Repository)
}

// relay passes on one of the two requests of a fetch over git's smart HTTP
// protocol. Neither can change anything.
func (c *call) relay(repository *v1alpha1.ReviewRepositorySpec) error {
	upstream, err := c.upstreamRequest(repository)
	if err != nil {
		return err
	}
	connection, err := transport.New(repository.CABundle, repository.Proxy)
	if err != nil {
		return err
	}
	defer connection.CloseIdleConnections()
	response, err := transport.Client(connection).Do(upstream)
	if err != nil {
		return refuse(http.StatusBadGateway, "%s", err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusBadRequest:
		return refuse(response.StatusCode, "the git host answered %s", response.Status)
	case response.StatusCode != http.StatusOK:
		// Following a redirect, git would take its token to the other host.
		return refuse(http.StatusBadGateway, "the repository has moved to %s; update the ReviewRepository's url", response.Header.Get("Location"))
	}
	c.w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	_, _ = io.Copy(c.w, response.Body) // git notices a stream that is cut short
	return nil
}

func (c *call) upstreamRequest(repository *v1alpha1.ReviewRepositorySpec) (*http.Request, error) {
	user, password, err := c.secrets().GitLogin(c.request.Context(), repository)
	if _, known := errors.AsType[*review.Failure](err); known && !forge.Temporary(err) {
		return nil, refuse(http.StatusForbidden, "%s", err)
	} else if err != nil {
		return nil, refuse(http.StatusServiceUnavailable, "%s", err) // an outage says nothing of the credential
	}
	target := strings.TrimSuffix(repository.URL, "/") + "/git-upload-pack"
	if c.request.Method != http.MethodPost {
		target = strings.TrimSuffix(repository.URL, "/") + "/info/refs?service=git-upload-pack"
	}
	upstream, err := http.NewRequestWithContext(c.request.Context(), c.request.Method, target, c.request.Body)
	if err != nil {
		return nil, err
	}
	upstream.ContentLength = c.request.ContentLength
	if upstream.ContentLength == 0 {
		upstream.Body = http.NoBody
	}
	for _, header := range []string{"Accept", "Content-Type", "Content-Encoding", "Git-Protocol", "User-Agent"} {
		if value := c.request.Header.Get(header); value != "" {
			upstream.Header.Set(header, value)
		}
	}
	if password != "" {
		upstream.SetBasicAuth(user, password)
	}
	return upstream, nil
}
