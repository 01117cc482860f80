package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
)

const (
	cacheBytes     = 1 << 30
	howToNameModel = "Name one with `--model openai/NAME` or `--model anthropic/NAME`."
)

var verdictStatus = map[review.Verdict]int{review.MergeReady: exitOK, review.NeedsHuman: exitNeedsHuman, review.Blocked: exitBlocked}

func reviewCommand() *cobra.Command {
	var flags reviewFlags
	command := &cobra.Command{
		Use:   "review [DIR] --base REF",
		Short: "Review a change in a checkout",
		Long: `Review what a branch changes since it left the base. Without --head, that
includes uncommitted work. Without a model, only the checks run.

Keys come from OPENAI_API_KEY and ANTHROPIC_API_KEY.

Exit status: 0 merge ready, 1 could not review, 2 usage, 3 needs a human, 4 blocked.`,
		Example: `  assay review --base main
  assay review --base main --model openai/gpt-5
  assay review --base main --model openai/qwen3-coder:30b --model-url http://localhost:11434/v1
  assay review ../shop --base origin/main --head HEAD --profile profile.yaml -o json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options, err := flags.options(args)
			if err != nil {
				return err
			}
			if !flags.noCache {
				options.Cache = openCache(command.ErrOrStderr())
			}
			var target *pullRequest
			if flags.publish != "" {
				if target, err = newPullRequest(flags.publish); err != nil {
					return err
				}
				if err := target.pin(command.Context(), &options.Change); err != nil {
					return failed(err)
				}
			}
			return runReview(command, options, flags.format.value, target)
		},
	}
	flags.register(command)
	return command
}

func runReview(command *cobra.Command, options local.Options, format report.Format, target *pullRequest) error {
	progress := progressLine{out: command.ErrOrStderr()}
	if canRedraw(progress.out) {
		options.Progress = progress.show
	}
	state, err := local.Review(command.Context(), options)
	progress.clear()
	if err != nil {
		return &exitError{exitInterrupted, errors.New("interrupted")}
	}
	result := report.New(state, howToNameModel)
	text, err := format.Render(result, displayOf(command.OutOrStdout()))
	if err != nil {
		return failed(err)
	}
	if err := write(command, text); err != nil {
		return err
	}
	if target != nil {
		if err := target.publish(command.Context(), options.Change.Head, result); err != nil {
			return failed(fmt.Errorf("publishing: %w", err))
		}
	}
	switch {
	case result.Failure == nil:
		return &exitError{status: verdictStatus[result.Verdict]}
	case canRedraw(command.OutOrStdout()) && canRedraw(command.ErrOrStderr()):
		// The report on this very screen opens with the cause.
		return &exitError{status: exitFailed}
	}
	return failed(result.Failure)
}

// openCache returns nil for a cache that cannot be used: that costs time and
// tokens, never the review.
func openCache(stderr io.Writer) *store.Store {
	dir, err := os.UserCacheDir()
	if err == nil {
		var cache *store.Store
		if cache, err = store.Open(filepath.Join(dir, "assay"), cacheBytes); err == nil {
			return cache
		}
	}
	complain(stderr, fmt.Errorf("reviewing without a cache: %w", err))
	return nil
}
