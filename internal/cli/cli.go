// Package cli is the assay command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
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
	if _, hasStatus := errors.AsType[*exitError](cause); cause == nil || hasStatus {
		return cause
	}
	return &exitError{exitFailed, cause}
}

var errInterrupted = &exitError{exitInterrupted, errors.New("interrupted")}

func newRoot() *cobra.Command {
	root := group("assay", "Review code changes with checks and language models",
		doctorCommand(), evalCommand(), versionCommand(), group("rules", "Work with a repository's .assay.yaml", rulesCheckCommand(), rulesSchemaCommand()))
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	section("Review:", reviewCommand(), runCommand(), waitCommand(), rerunCommand())
	section("Read:", listCommand(), showCommand(), findingsCommand(), explainCommand(), logsCommand(), uiCommand(), mcpCommand())
	section("Act:", append(steerCommands(), fixCommand(), decideCommand("approve", review.Approved), decideCommand("reject", review.Rejected),
		triageCommand("resolve", "Mark findings as dealt with", review.StateResolved),
		triageCommand("dismiss", "Mark findings as wrong or accepted", review.StateDismissed),
		triageCommand("reopen", "Undo resolve or dismiss", review.StateOpen))...)
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error { return refuseEmpty(command.Flags()) }
	root.SilenceErrors, root.SilenceUsage = true, true
	return root
}

// Run runs a command line, and returns its exit status.
func Run(ctx context.Context, commandLine []string, stdout, stderr io.Writer) int {
	root, args := newRoot(), commandLine[1:]
	switch filepath.Base(commandLine[0]) {
	case "kubectl-assay":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl assay"}
	case "kubectl_complete-assay": // kubectl asks a program of this name to complete its plugin
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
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
