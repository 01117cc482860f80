package forge

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
)

type pollingKey struct{}

// polling marks a call that will be made again and again.
func polling(ctx context.Context) context.Context { return context.WithValue(ctx, pollingKey{}, true) }

// conditional repeats a polling call with its ETag, and answers "not modified"
// from memory. The server is always asked, so no answer is stale.
type conditional struct {
	next http.RoundTripper
	// pages maps a URL to its keptPage.
	pages sync.Map
}

type keptPage struct {
	header http.Header
	body   []byte
}

func (c *conditional) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet || request.Context().Value(pollingKey{}) == nil {
		return c.next.RoundTrip(request)
	}
	key := request.URL.String()
	stored, _ := c.pages.Load(key)
	kept, known := stored.(keptPage)
	if known {
		request = request.Clone(request.Context())
		request.Header.Set("If-None-Match", kept.header.Get("Etag"))
	}
	response, err := c.next.RoundTrip(request)
	switch {
	case err != nil:
		return nil, err
	case known && response.StatusCode == http.StatusNotModified:
		response.StatusCode, response.Header = http.StatusOK, kept.header.Clone()
	case response.StatusCode == http.StatusOK && response.Header.Get("Etag") != "":
		kept.header = response.Header.Clone()
		if kept.body, err = io.ReadAll(response.Body); err != nil {
			response.Body.Close()
			return nil, err
		}
		c.pages.Store(key, kept)
	default:
		return response, nil
	}
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(kept.body))
	return response, nil
}
