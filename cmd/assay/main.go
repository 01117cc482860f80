// Command assay reviews a change on a laptop or a CI runner.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"assay.dev/assay/internal/cli"
	_ "assay.dev/assay/internal/headroom"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal does not wait for the clean-up.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args, os.Stdout, os.Stderr))
}
