package review

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Program is a linter or an agent: someone else's command, run as a task.
type Program struct {
	Name string `json:"name"`
	// Kind is KindLint or KindAgent.
	Kind TaskKind `json:"kind"`
	// Image holds the Command in a cluster. On a laptop the command is on PATH.
	Image   string   `json:"image,omitempty"`
	Command []string `json:"command"`
	// Paths are globs. The program runs only if the change has such a file; with none, for any.
	Paths []string `json:"paths,omitempty"`
	// Format is that of a linter's output, and ExitCodes are those with which it reports.
	Format    string `json:"format,omitempty"`
	ExitCodes []int  `json:"exitCodes,omitempty"`
	// Config are globs of the linter's own configuration, which it gets from the base.
	Config []string `json:"config,omitempty"`
	// Blocking lets a linter's errors block the change.
	Blocking bool `json:"blocking,omitempty"`
}

// Covers reports whether a change to that file makes the program run.
func (p *Program) Covers(path string) bool {
	return len(p.Paths) == 0 || slices.ContainsFunc(p.Paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

// Program returns the linter or agent that a task runs, or nil.
func (s *Settings) Program(task *Task) *Program {
	for i := range s.Programs {
		if p := &s.Programs[i]; p.Kind == task.Kind && p.taskName() == task.Name {
			return p
		}
	}
	return nil
}

func (p *Program) taskName() string { return string(p.Kind) + "-" + p.Name }

// Lanes lists the tasks that run beside the slices. Each is there only if the
// change gives it something to do.
func Lanes(settings *Settings, plan *Plan) []Task {
	var tasks []Task
	for i := range settings.Programs {
		program := &settings.Programs[i]
		if files := plan.narrowed(program.Covers); len(files.Parts) > 0 {
			tasks = append(tasks, Task{Name: program.taskName(), Kind: program.Kind, Slice: files})
		}
	}
	if settings.Consumers.Named() && len(plan.Surfaces) > 0 {
		tasks = append(tasks, Task{Name: string(KindConsumers), Kind: KindConsumers})
	}
	if settings.HasModel() && plan.SpecKey != "" && len(plan.Slices) > 0 {
		tasks = append(tasks, Task{Name: string(KindSpec), Kind: KindSpec, Slice: plan.narrowed(func(string) bool { return true })})
	}
	return tasks
}

// narrowed gathers, from all of the plan's slices, the parts of the files to keep.
func (p *Plan) narrowed(keep func(path string) bool) Slice {
	var all Slice
	for _, slice := range p.Slices {
		for _, part := range slice.Parts {
			if keep(part.Path) {
				all.Parts = append(all.Parts, part)
			}
		}
	}
	return all
}

// Source is the name under which a lane reports.
func (s *Settings) Source(task *Task) string {
	if program := s.Program(task); program != nil {
		return program.Name
	}
	return task.Name
}

// sources is the evidence manifest, with what each later task has to disclose.
// A lane that failed is a fault, so that its silence never reads as clean.
func (s *State) sources(tasks []Task) []Source {
	all := slices.Clone(s.Plan().Manifest)
	for i := range tasks {
		task := &tasks[i]
		record := s.Records[task.Name]
		var told []Source
		if record.Result != nil {
			told = record.Result.Sources
		}
		if task.Kind.lane() || task.Kind == KindFollowUp {
			switch cause := record.Cause(); {
			case cause != nil:
				// Without its follow-up a finding merely stays open, but an alert would be lost.
				fault := task.Kind.lane() || len(s.Agenda().Alerts) > 0
				told = append(slices.Clone(told), Source{Name: s.Settings.Source(task), State: Missing, Reason: cause.Message, Fault: fault})
			case record.Result != nil && len(told) == 0 && task.Kind.lane():
				told = []Source{{Name: s.Settings.Source(task), State: Available}}
			}
		}
		for _, source := range told {
			if !slices.Contains(all, source) {
				all = append(all, source)
			}
		}
	}
	return all
}
