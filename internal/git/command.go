// Package git reads changes through the git program. It executes nothing from a
// repository, follows no link, and writes only to a scratch directory of its own.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// program is git with a place to run in, an environment and configuration.
type program struct {
	dir string
	env []string
	// config holds key and value in turn. It travels in the environment, where it
	// beats every file and other users cannot read it.
	config []string
}

// newProgram switches off all that would run other programs or change what objects mean.
func newProgram(dir string, env ...string) program {
	return program{dir: dir, env: env}.withEnv(
		"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+os.DevNull, "GIT_ATTR_NOSYSTEM=1",
	).withConfig(
		"core.hooksPath", os.DevNull, "core.fsmonitor", "false", "advice.graftFileDeprecated", "false",
		"gc.auto", "0", "maintenance.auto", "false", "fetch.writeCommitGraph", "false",
	)
}

// sterile is git with none of the user's or the machine's configuration.
func sterile(gitDir string) program {
	return newProgram(gitDir, "PATH="+os.Getenv("PATH"), "GIT_DIR="+gitDir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
}

func (p program) withEnv(variables ...string) program {
	p.env = slices.Concat(p.env, variables)
	return p
}

func (p program) withConfig(keysAndValues ...string) program {
	p.config = slices.Concat(p.config, keysAndValues)
	return p
}

func (p program) command(ctx context.Context, stdin io.Reader, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = p.dir, stdin, &bytes.Buffer{}
	// A killed git may leave a helper that holds its pipes.
	cmd.WaitDelay = time.Second
	cmd.Env = append(slices.Clone(p.env), fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(p.config)/2))
	for i := 0; i < len(p.config); i += 2 {
		cmd.Env = append(cmd.Env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i/2, p.config[i]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i/2, p.config[i+1]))
	}
	return cmd
}

// run returns git's output. Only its exit status makes an error: a warning does not.
func (p program) run(ctx context.Context, stdin string, args ...string) (string, error) {
	return output(ctx, p.command(ctx, strings.NewReader(stdin), args...))
}

func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	cmd.Stdout = &stdout
	err := cmd.Run()
	return stdout.String(), explain(ctx, cmd, err)
}

// exitError is a git command that ran and failed.
type exitError struct {
	command string
	status  int
	stderr  string
}

func (e *exitError) Error() string {
	return fmt.Sprintf("git %s failed with status %d: %s", e.command, e.status, e.stderr)
}

// Unwrap gives the error its reason.
func (e *exitError) Unwrap() error { return review.Fail(review.GitFailed, "%s", e.Error()) }

func explain(ctx context.Context, cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		stderr := strings.Join(strings.Fields(strings.ToValidUTF8(fmt.Sprint(cmd.Stderr), "\uFFFD")), " ")
		return &exitError{command: cmd.Args[1], status: exit.ExitCode(), stderr: stderr}
	}
	if errors.Is(err, exec.ErrNotFound) {
		return review.Fail(review.GitFailed, "git is not on the PATH; install git 2.39 or later")
	}
	return review.Fail(review.GitFailed, "running git: %v", err)
}

// answeredNo reports the exit status with which git says "none" or "different".
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.status == 1
}

// says reports whether git failed with any of the phrases.
func says(err error, phrases ...string) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(exit.stderr, phrase) })
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func lines(items []string) string { return strings.Join(items, "\n") + "\n" }
