package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

var verdictStatus = map[review.Verdict]int{review.MergeReady: exitOK, review.NeedsHuman: exitNeedsHuman, review.Blocked: exitBlocked, "": exitFailed}

type reviewFlags struct {
	runFlags
	setup   setup
	publish string
	noCache bool
	format  *choice[report.Format]
}

func reviewCommand() *cobra.Command {
	var f reviewFlags
	command := &cobra.Command{
		Use:   "review [DIR] --base REF",
		Short: "Review a change in a checkout",
		Long: `Review what a branch changes since it left the base. Without --head, that
includes uncommitted work. Without a model, only the checks run.

Keys come from OPENAI_API_KEY and ANTHROPIC_API_KEY.

Exit status: 0 merge ready or approved, 1 could not review, 2 usage, 3 needs a human, 4 blocked.`,
		Example: `  assay review --base main
  assay review --base main --model openai/gpt-5
  assay review --base main --model openai/qwen3-coder:30b --model-url http://localhost:11434/v1
  assay review ../shop --base origin/main --head HEAD --profile profile.yaml -o json`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&f.spec.Base, "base", "", "the `REF` that the change is to be merged into (required)")
	set.StringVar(&f.spec.Head, "head", "", "the `REF` to review (default: the working tree)")
	f.setup.register(set)
	f.register(set)
	set.StringVar(&f.publish, "publish", "", "review the pull request at this `URL`, and publish there with "+forgeTokenVariable)
	f.format = formatFlag(set)
	set.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache, and keep no review")
	return command
}

func (f *reviewFlags) request(args []string) (request desk.Request, err error) {
	switch {
	case f.publish != "" && f.spec.Base+f.spec.Head != "":
		return request, errors.New("--publish takes the base and the head from the pull request; leave out --base and --head")
	case f.publish == "" && f.spec.Base == "":
		return request, errors.New("--base is required: name the branch that the change is to be merged into, as in --base main")
	}
	request.Dir, request.Setup = append(args, ".")[0], desk.Setup(f.setup)
	request.Spec, err = f.runSpec()
	return request, err
}

func (f *reviewFlags) run(command *cobra.Command, args []string) error {
	request, err := f.request(args)
	if err != nil {
		return err
	}
	options, err := localOptions(request)
	if err != nil {
		return err
	}
	var target *pullRequest
	if f.publish != "" {
		if target, err = newPullRequest(f.publish); err != nil {
			return err
		}
		if err := target.pin(command.Context(), &options.Change); err != nil {
			return failed(err)
		}
		request.Spec.Base, request.Spec.Head = options.Change.Base, options.Change.Head
	}
	result, err := f.review(command, request, options)
	if err != nil {
		return err
	}
	found := report.New(result.State, desk.HowToNameModel)
	if f.format.value.ShowsDiff {
		found.Diff = result.Diff.Documents()
	}
	if err := render(command, f.format.value, found); err != nil {
		return err
	}
	if target != nil {
		if err := target.publish(command.Context(), options.Change.Head, found); err != nil {
			return failed(fmt.Errorf("publishing: %w", err))
		}
	}
	return exitOf(command, result.State, found)
}

// review runs the review, and keeps it for the other commands.
func (f *reviewFlags) review(command *cobra.Command, request desk.Request, options local.Options) (*local.Result, error) {
	var laptop *desk.Laptop
	if !f.noCache {
		var err error
		// A cache that cannot be used costs time and tokens, never the review.
		if laptop, options.Cache, err = openLaptop(); err != nil {
			complain(command.ErrOrStderr(), fmt.Errorf("reviewing without a cache: %w", err))
		}
	}
	progress := progressLine{out: command.ErrOrStderr()}
	if canRedraw(progress.out) {
		options.Progress = progress.show
	}
	result, err := local.Review(command.Context(), options)
	progress.clear()
	if err != nil {
		return nil, errInterrupted
	}
	if laptop != nil && result.Plan() != nil {
		if err := laptop.Keep(absolute(request), result); err != nil {
			complain(command.ErrOrStderr(), fmt.Errorf("the review is not kept: %w", err))
		}
	}
	return result, nil
}

// absolute lets a request be repeated from any directory.
func absolute(request desk.Request) desk.Request {
	for _, path := range []*string{&request.Dir, &request.Setup.Profile} {
		if whole, err := filepath.Abs(*path); err == nil && *path != "" {
			*path = whole
		}
	}
	return request
}

func render(command *cobra.Command, format report.Format, found *report.Report) error {
	text, err := format.Render(found, displayOf(command.OutOrStdout()))
	if err != nil {
		return failed(err)
	}
	return write(command, text)
}

func exitOf(command *cobra.Command, state *review.State, found *report.Report) error {
	switch step := review.Next(state); {
	case step.Approval != nil:
		return &exitError{exitOK, errors.New(step.End.Message)}
	case found.Failure == nil, canRedraw(command.OutOrStdout()) && canRedraw(command.ErrOrStderr()):
		// The report on this very screen opens with the cause, if there is one.
		return &exitError{status: verdictStatus[found.Verdict]}
	}
	return failed(found.Failure)
}
