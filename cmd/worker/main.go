// Command worker runs one task of a review in a Job's pod.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	_ "assay.dev/assay/internal/headroom"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/worker"
)

// connectTimeout is short because a manager that was replaced leaves a dead address.
const connectTimeout = 2 * time.Second

func main() { os.Exit(run()) }

func run() int {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if len(os.Args) == 3 && os.Args[1] == "install" {
		if err := install(os.Args[2]); err != nil {
			log.Error("The worker cannot be copied", "cause", err)
			return task.ExitRetry
		}
		return task.ExitDone
	}
	url, roots := os.Getenv(task.EnvManager), x509.NewCertPool()
	if url == "" || !roots.AppendCertsFromPEM([]byte(os.Getenv(task.EnvManagerCA))) {
		log.Error("The worker runs only in a Job that Assay's manager made; to review a change here, run `assay review`")
		return task.ExitFatal
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	client := &http.Client{Transport: &http.Transport{
		DialContext:     (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13},
	}}
	w := worker.Worker{
		Manager: &worker.Manager{URL: url, HTTP: client, CA: os.Getenv(task.EnvManagerCA), TokenPath: task.TokenPath},
		WorkDir: task.WorkDir, CloneSecretDir: task.CloneSecretDir, Log: log,
	}
	return w.Run(ctx)
}

// install copies this program to where a container of another image can run it.
func install(to string) error {
	self, err := os.Open(task.WorkerPath)
	if err != nil {
		return err
	}
	defer self.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, self)
	return errors.Join(err, copied.Close())
}
