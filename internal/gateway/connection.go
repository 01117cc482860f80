package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// maxResponseBytes is many times the longest reply that a model writes.
const maxResponseBytes = 16 << 20

// connection is the HTTP client of both SDKs. It turns all but a sound response
// into a *fault, because compatible servers word errors in more ways than either
// SDK reads.
type connection struct {
	address, host, query, key string
	client                    *http.Client
}

// Do sends a request.
func (c *connection) Do(request *http.Request) (*http.Response, error) {
	var sent atomic.Bool
	request = request.Clone(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		WroteHeaders: func() { sent.Store(true) },
	}))
	request.URL.RawQuery = c.query // the SDKs drop that of a base URL
	response, err := c.client.Do(request)
	if err != nil {
		return nil, networkFault(err, sent.Load())
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	if err != nil && response.StatusCode == http.StatusOK {
		return nil, networkFault(err, true)
	}
	if len(body) > maxResponseBytes {
		return nil, &fault{reason: review.UnusableAnswer, processed: true,
			what: fmt.Sprintf("sent more than %d MiB", maxResponseBytes>>20), advice: checkURL}
	}
	if fault := responseFault(response.StatusCode, response.Header, body); fault != nil {
		return nil, fault
	}
	sound := *response
	sound.Header.Set("Content-Type", "application/json") // it is, whatever the server called it
	sound.Body = io.NopCloser(bytes.NewReader(body))
	return &sound, nil
}

func networkFault(err error, sent bool) *fault {
	f := &fault{reason: review.ModelUnavailable, said: transport.Cause(err).Error(), processed: sent}
	advice := transport.Advice(err)
	switch {
	case advice != "":
		f.what, f.advice, f.processed = "cannot be reached", advice, false
	case sent && errors.Is(err, context.DeadlineExceeded):
		return timeoutFault()
	case sent:
		f.what, f.advice, f.retry = "broke the connection", tryLater, afterOutage
	default:
		f.what, f.advice, f.retry = "cannot be reached", "check the URL, and that the server is up", afterNoConnection
		if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
			f.retry = afterSilence
		}
	}
	return f
}

// timeoutFault is not retried: the same request would take as long again.
func timeoutFault() *fault {
	return &fault{reason: review.ModelUnavailable, processed: true, retry: afterTimeout,
		what: "gave no answer in time", advice: "lower the model's concurrency or maxOutputTokens, or use a faster model"}
}
