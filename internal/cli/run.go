package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/report"
)

// cancelTimeout fits a pod's grace period.
const cancelTimeout = 10 * time.Second

// following is what `assay run` and `assay wait` share.
type following struct {
	place   *place
	format  *choice[report.Format]
	results string
	timeout time.Duration
}

func followFlags(command *cobra.Command) *following {
	f := &following{place: clusterFlags(command), format: formatFlag(command.Flags())}
	command.Flags().StringVar(&f.results, "results", "", "a `DIR` for the files run, verdict, reason, open, critical and warning")
	command.Flags().DurationVar(&f.timeout, "timeout", 0, "give up after this `DURATION` (default: never)")
	return f
}

func runCommand() *cobra.Command {
	var flags runFlags
	var name string
	command := &cobra.Command{
		Use: "run", Short: "Create a ReviewRun and follow it to its end", Args: cobra.NoArgs,
		Long:    "Create a ReviewRun and follow it to its end. Interrupted, it cancels the run.\n\nThe exit status is that of `assay review`.",
		Example: "  assay run --repository shop --pull-request 42\n  assay run --repository shop --base v1.4.0 --head v1.5.0",
	}
	set := command.Flags()
	set.StringVar(&flags.spec.Repository, "repository", "", "the `NAME` of a ReviewRepository")
	set.StringVar(&flags.spec.URL, "url", "", "the `URL` of a public repository")
	set.Int64Var(&flags.spec.PullRequest, "pull-request", 0, "the `NUMBER` of a pull request")
	set.StringVar(&flags.spec.Base, "base", "", "the `REF` that the change is meant for")
	set.StringVar(&flags.spec.Head, "head", "", "the `REF` to review")
	set.StringVar(&flags.spec.Profile, "profile", "", "the `NAME` of a ReviewProfile")
	set.BoolVar(&flags.spec.Advisory, "advisory", false, "exit with 0 whatever the review finds, and wait for no approval of its verdict")
	set.StringVar(&name, "name", "", "the run's `NAME`; a repeat joins that run (default: a new one)")
	flags.register(set)
	f := followFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		request := desk.Request{Name: name}
		if request.Spec, err = flags.runSpec(); err != nil {
			return err
		}
		// A step has its results even if no run comes about.
		if err := f.writeResults(&v1alpha1.ReviewRun{}); err != nil {
			return failed(err)
		}
		cluster, err := f.place.cluster()
		if err == nil {
			name, err = cluster.Start(command.Context(), request)
		}
		if apierrors.IsInvalid(err) {
			return err
		} else if err != nil {
			return failed(err)
		}
		return f.follow(command, cluster, name, true)
	}
	return command
}

func waitCommand() *cobra.Command {
	command := &cobra.Command{Use: "wait RUN", Short: "Follow a ReviewRun to its end, and exit as `assay run` does", Args: cobra.ExactArgs(1)}
	f := followFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		cluster, err := f.place.cluster()
		if err != nil {
			return failed(err)
		}
		return f.follow(command, cluster, args[0], false)
	}
	return command
}

func (f *following) follow(command *cobra.Command, cluster *desk.Cluster, name string, own bool) error {
	ctx, told := command.Context(), ""
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, f.timeout, fmt.Errorf("the run did not finish within %s", f.timeout))
		defer cancel()
	}
	run, err := desk.Await(ctx, cluster, name, func(run *desk.Run) bool {
		if line := cell(fmt.Sprintf("%s: %s: %s", run.Name, run.Phase, run.Message)); line != told && run.Message != "" {
			told = line
			fmt.Fprintln(command.ErrOrStderr(), line)
		}
		return run.Finished
	})
	if ctx.Err() != nil && own {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer cancel()
		if err := cluster.Cancel(last, name); err != nil {
			return failed(fmt.Errorf("cancelling %s: %w", name, err))
		}
	}
	if command.Context().Err() != nil {
		return errInterrupted
	}
	if err == nil {
		err = f.conclude(command, cluster, name)
	}
	if err != nil || run.Phase == v1alpha1.PhaseSucceeded {
		return failed(err)
	}
	// A change that was merge ready can still be rejected at the publish gate.
	return &exitError{status: cmp.Or(verdictStatus[run.Verdict], exitFailed)}
}

func (f *following) conclude(command *cobra.Command, cluster *desk.Cluster, name string) error {
	object, err := cluster.Object(command.Context(), name)
	if err == nil {
		err = f.writeResults(object)
	}
	if err != nil {
		return err
	}
	r, err := cluster.Get(command.Context(), name, f.format.value.ShowsDiff)
	if apierrors.IsForbidden(err) && f.format.value.Name == "text" {
		complain(command.ErrOrStderr(), fmt.Errorf("the report is left out: %w", err))
		return nil
	} else if err != nil {
		return err
	}
	return render(command, f.format.value, r.Report)
}

func (f *following) writeResults(run *v1alpha1.ReviewRun) error {
	for _, outcome := range run.Outcomes() {
		if f.results != "" {
			if err := os.WriteFile(filepath.Join(f.results, outcome[0]), []byte(outcome[1]), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
