package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/fix"
	"assay.dev/assay/internal/review"
)

func done(command *cobra.Command, subject, verb string) error {
	return write(command, cell(subject+" "+verb)+"\n")
}

func decideCommand(verb string, decision review.Decision) *cobra.Command {
	var reason, gate string
	command := onRun(verb+" RUN", "Decide the gate that a run waits at: "+verb+" it", cobra.ExactArgs(1), func(command *cobra.Command, d desk.Desk, name string, _ []string) error {
		run, err := d.Status(command.Context(), name)
		if err == nil {
			err = d.Decide(command.Context(), name, cmp.Or(gate, run.Gate), decision, reason)
		}
		if err != nil {
			return err
		}
		return done(command, name+": the "+cmp.Or(gate, run.Gate)+" gate is", strings.ToLower(string(decision)))
	})
	command.Flags().StringVarP(&reason, "reason", "m", "", "the `REASON`, which is recorded")
	command.Flags().StringVar(&gate, "gate", "", "refuse unless this `GATE` is the open one")
	if decision == review.Rejected {
		_ = command.MarkFlagRequired("reason") // it exists
	}
	return command
}

func triageCommand(verb, summary string, state review.FindingState) *cobra.Command {
	var reason string
	command := onRun(verb+" RUN ID...", summary, cobra.MinimumNArgs(2), func(command *cobra.Command, d desk.Desk, name string, ids []string) error {
		_, findings, err := chosen(command.Context(), d, name, ids)
		for i := 0; i < len(findings) && err == nil; i++ {
			if err = desk.Judge(command.Context(), d, name, findings[i], state, reason); err == nil {
				err = done(command, findings[i].ID+" is", strings.ToLower(string(state)))
			}
		}
		return err
	})
	command.Flags().StringVarP(&reason, "reason", "m", "", "the `REASON`, which is recorded")
	if state == review.StateDismissed {
		_ = command.MarkFlagRequired("reason") // it exists
	}
	return command
}

func steerCommand(verb, summary, outcome string, steer func(context.Context, desk.Desk, string) error) *cobra.Command {
	return onRun(verb+" RUN", summary, cobra.ExactArgs(1), func(command *cobra.Command, d desk.Desk, name string, _ []string) error {
		if err := steer(command.Context(), d, name); err != nil {
			return err
		}
		return done(command, name, outcome)
	})
}

func steerCommands() []*cobra.Command {
	return []*cobra.Command{
		steerCommand("cancel", "Stop a run for good", "cancelled", func(ctx context.Context, d desk.Desk, name string) error { return d.Cancel(ctx, name) }),
		steerCommand("suspend", "Start no more of a run's Jobs", "suspended", func(ctx context.Context, d desk.Desk, name string) error { return d.Suspend(ctx, name, true) }),
		steerCommand("resume", "Go on with a suspended run", "resumed", func(ctx context.Context, d desk.Desk, name string) error { return d.Suspend(ctx, name, false) }),
	}
}

func rerunCommand() *cobra.Command {
	return onRun("rerun RUN", "Review the same change again, as it is now", cobra.ExactArgs(1), func(command *cobra.Command, d desk.Desk, name string, _ []string) error {
		name, err := desk.Rerun(command.Context(), d, name)
		// A local review lasts only as long as this process.
		if laptop, isLocal := d.(*desk.Laptop); isLocal && err == nil {
			defer laptop.Close()
			_, err = desk.Await(command.Context(), d, name, (*desk.Run).AtRest)
		}
		if err != nil {
			return err
		}
		return write(command, name+"\n")
	})
}

func fixCommand() *cobra.Command {
	var dir string
	var all bool
	command := onRun("fix RUN [ID...]", "Apply findings' replacements to a checkout", cobra.MinimumNArgs(1), func(command *cobra.Command, d desk.Desk, name string, ids []string) error {
		if all == (len(ids) > 0) {
			return errors.New("name the findings, or give --all")
		}
		r, findings, err := chosen(command.Context(), d, name, ids)
		if err != nil {
			return err
		}
		if all {
			findings = slices.DeleteFunc(r.Report.All(), func(f *review.Judged) bool { return f.State != review.StateOpen || f.Replacement == nil })
		}
		if _, isLocal := d.(*desk.Laptop); isLocal {
			dir = cmp.Or(dir, r.Repository)
		}
		if err := fix.Apply(cmp.Or(dir, "."), findings); err != nil {
			return err
		}
		return done(command, "applied", review.Count(len(findings), "replacement"))
	})
	command.Flags().StringVarP(&dir, "dir", "C", "", "the top `DIR` of the checkout (default: a local review's, or this one)")
	command.Flags().BoolVar(&all, "all", false, "apply those of all open findings")
	return command
}
