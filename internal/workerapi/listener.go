package workerapi

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"time"
)

// drain is how long requests, and the model calls that they pay for, may take to
// end when the manager stops. It stays within a pod's default grace period.
const drain = 20 * time.Second

// Listener serves the API over TLS while its manager leads. A standby refuses
// connections, and a worker then tries again.
type Listener struct {
	Address     string
	Certificate Certificate
	Handler     http.Handler
}

// Start implements manager.Runnable.
func (l *Listener) Start(ctx context.Context) error {
	server := &http.Server{
		Addr:              l.Address,
		Handler:           l.Handler,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{l.Certificate.TLS}, MinVersion: tls.VersionTLS13},
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.ListenAndServeTLS("", "") }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drain)
	defer cancel()
	if err := server.Shutdown(draining); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
