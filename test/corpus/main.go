// Corpus measures Assay on a folder of real changes: what a model is shown, at
// what cost, what the checks stop, and whether secrets stay in.
//
// Each change is a git repository, bare or not, with the branches base and head.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

type options struct {
	folder         string
	only           *regexp.Regexp
	findings, each bool
}

func main() {
	var o options
	flag.BoolVar(&o.findings, "findings", false, "list every finding of the checks")
	flag.BoolVar(&o.each, "each", false, "list every change's figures")
	flag.Func("only", "measure only the changes whose names match this `pattern`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.Parse()
	if o.folder = flag.Arg(0); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: corpus [-findings] [-each] [-only PATTERN] FOLDER")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	names, err := repositories(o.folder)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return o.only != nil && !o.only.MatchString(name) })
	if len(names) == 0 {
		return errors.New("found no change to measure; name a folder of git repositories that have the branches base and head")
	}
	changes := make([]*change, len(names))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			if changes[i], err = measure(running, o.folder, name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	secrets, err := plant(ctx)
	if err != nil {
		return fmt.Errorf("planting secrets: %w", err)
	}
	return printFigures(out, o, changes, secrets)
}

// repositories names those under a folder, relative to it.
func repositories(folder string) (names []string, err error) {
	tree := os.DirFS(folder)
	err = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("reading %s: %w", folder, err)
		}
		for _, marker := range []string{".git", "objects"} {
			if _, err := os.Stat(filepath.Join(folder, name, marker)); err == nil {
				names = append(names, name)
				return fs.SkipDir
			}
		}
		return nil
	})
	return names, err
}
