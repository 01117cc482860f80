// Package program runs someone else's command as a task: a linter, or an agent.
// It sees only a masked copy of the repository, and nothing that it says is
// believed unchecked. docs/tasks.md is the contract.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

const (
	// maxOutput bounds what is read of a program's output, in bytes.
	maxOutput = 32 << 20
	// maxFindings bounds one program's findings.
	maxFindings = 200
	// complaintBytes is how much of the end of its standard error a fault shows.
	complaintBytes = 600
)

// Inputs is what a program's task works with.
type Inputs struct {
	Evidence task.Evidence
	Snapshot func() (task.Snapshot, error)
	Model    model.Client
	// Dir is where to make the workspace, and Env is the program's environment.
	Dir string
	Env []string
}

// Run runs the task's program. An error that is a *review.Failure is the task's output.
func Run(ctx context.Context, spec task.Spec, in Inputs) (review.Output, error) {
	program := spec.Settings.Program(&spec.Task)
	snapshot, err := in.Snapshot()
	if err != nil {
		return review.Output{}, review.Fail(review.TaskFailed, "there is no copy of the repository to run it on: %s", err)
	}
	w, err := newWorkspace(in.Dir)
	if err != nil {
		return review.Output{}, err
	}
	defer w.remove()
	if err := w.fill(&spec, program, &in.Evidence, &snapshot); err != nil {
		return review.Output{}, err
	}
	r := &run{Inputs: in, workspace: w, program: program, settings: &spec.Settings}
	work := r.lint
	if program.Kind == review.KindAgent {
		work = r.consult
	}
	result, err := work(ctx)
	if err != nil {
		return review.Output{}, err
	}
	if snapshot.Partial {
		result.Sources = append(result.Sources, review.Source{Name: program.Name, State: review.Partial, Reason: "it saw only part of the repository"})
	}
	return review.Output{Result: result}, nil
}

type run struct {
	Inputs
	*workspace
	program  *review.Program
	settings *review.Settings
}

// execute runs the command among the head's files, and returns its exit code.
func (r *run) execute(ctx context.Context, env ...string) (int, error) {
	var args []string
	for _, arg := range r.program.Command {
		if arg != "{files}" {
			args = append(args, strings.ReplaceAll(arg, "{base}", r.path(baseDir)))
			continue
		}
		for i := range r.Evidence.Documents {
			if d := &r.Evidence.Documents[i]; d.Change != review.Deleted {
				args = append(args, "./"+d.Path) // so that no name is taken for an option
			}
		}
	}
	stdout, outErr := os.Create(r.path(stdoutFile))
	stderr, errErr := os.Create(r.path(stderrFile))
	if err := errors.Join(outErr, errErr); err != nil {
		return 0, err
	}
	defer stdout.Close()
	defer stderr.Close()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = r.path(headDir), stdout, stderr
	command.Env = slices.Concat(r.Env, env, []string{"ASSAY_WORKSPACE=" + r.root, "TMPDIR=" + r.path(workDir), "PWD=" + command.Dir})
	err := command.Run()
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return exit.ExitCode(), nil
	}
	if err != nil {
		return 0, review.Fail(review.TaskFailed, "it cannot be started: %s; install it, or correct its command or image", err)
	}
	return 0, nil
}

// fault words a program's failure, with the last that it complained of.
func (r *run) fault(format string, args ...any) error {
	said, _ := r.read(stderrFile) // the fault stands without it
	if len(bytes.TrimSpace(said)) == 0 {
		said, _ = r.read(stdoutFile)
	}
	complaint := strings.Join(strings.Fields(secrets.Mask(strings.ReplaceAll(string(said), r.root, ""))), " ")
	complaint = strings.ToValidUTF8(complaint[max(len(complaint)-complaintBytes, 0):], "")
	return review.Fail(review.TaskFailed, "%s", strings.TrimSuffix(fmt.Sprintf(format, args...)+": "+complaint, ": "))
}

// bound keeps the gravest findings, and discloses the rest.
func (r *run) bound(result *review.Result) *review.Result {
	slices.SortStableFunc(result.Findings, func(a, b review.Finding) int {
		return cmp.Compare(slices.Index(review.Severities, a.Severity), slices.Index(review.Severities, b.Severity))
	})
	if lost := result.Findings[min(len(result.Findings), maxFindings):]; len(lost) > 0 {
		result.Findings = result.Findings[:maxFindings]
		result.Sources = append(result.Sources, review.Source{
			Name: r.program.Name, State: review.Partial, Reason: review.Count(len(lost), "more finding") + " did not fit",
			Fault: slices.ContainsFunc(lost, func(f review.Finding) bool { return f.Decisive() }),
		})
	}
	return result
}
