// Package cli is the assay command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/report"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitNeedsHuman  = 3
	exitBlocked     = 4
	exitInterrupted = 130
)

// exitError ends a command with a status. Any other error is one of usage.
type exitError struct {
	status int
	// cause is nil if the command's output has said all there is to say.
	cause error
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

func failed(cause error) error {
	if cause == nil {
		return nil
	}
	return &exitError{exitFailed, cause}
}

// Run runs a command line, without the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := group("assay", "Review code changes with checks and language models",
		reviewCommand(),
		group("rules", "Work with a repository's .assay.yaml", rulesCheckCommand(), rulesSchemaCommand()),
		versionCommand(),
	)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{exitUsage, fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())}
	}
	if exit.cause != nil {
		complain(stderr, exit.cause)
	}
	return exit.status
}

// group makes a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use:   name,
		Short: summary,
		// Without both, cobra answers an unknown subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(commands...)
	return command
}

func complain(stderr io.Writer, cause error) {
	_, _ = fmt.Fprintln(stderr, "assay:", report.Printable(cause.Error()))
}

func write(command *cobra.Command, text string) error {
	_, err := io.WriteString(command.OutOrStdout(), text)
	return failed(err)
}
