package osv

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"assay.dev/assay/internal/review"
)

// Advisories lists the records that apply to each package. Withdrawn ones are left out.
type Advisories map[Package][]*Record

// lookupTimeout leaves time to download the largest ecosystem's archive.
const lookupTimeout = 3 * time.Minute

// Lookup asks the configured feed. A copy of the database comes first, since it is sent no
// names. What Lookup returns beside an error is true but not complete.
func Lookup(ctx context.Context, feed review.Advisories, packages []Package) (Advisories, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if feed.Database != "" {
		return searchDatabase(ctx, feed.Database, packages)
	}
	return askAPI(ctx, feed.API, packages)
}

const (
	attempts   = 3
	retryPause = 200 * time.Millisecond
)

// fetch returns the body of a 200 answer. It posts JSON if given any, and tries again if the server is in trouble.
func fetch(ctx context.Context, client *http.Client, address string, body []byte) (io.ReadCloser, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		if body != nil {
			request.Header.Set("Content-Type", "application/json")
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		if response.StatusCode == http.StatusOK {
			return response.Body, nil
		}
		_ = response.Body.Close() // nothing of it is needed
		if attempt == attempts || response.StatusCode < http.StatusInternalServerError && response.StatusCode != http.StatusTooManyRequests {
			return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(attempt) * retryPause):
		}
	}
}
