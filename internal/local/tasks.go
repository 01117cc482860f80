package local

import (
	"context"
	"time"

	"assay.dev/assay/internal/consumers"
	"assay.dev/assay/internal/engine"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// finished is what a task's goroutine hands back. None of it is believed yet.
type finished struct {
	task       review.Task
	output     review.Output
	evidence   task.Evidence
	start, end time.Time
}

func (r *run) start(ctx context.Context, due review.Task) {
	spec := task.NewSpec(r.state, due, r.Change)
	session := r.gateway.Session(cacheScope, r.Endpoints, r.account)
	r.state.Running[due.Name], r.sessions[due.Name] = true, session
	go func() { r.finished <- r.perform(ctx, spec, session) }()
}

func (r *run) perform(whole context.Context, spec task.Spec, client model.Client) finished {
	f := finished{task: spec.Task, start: time.Now()}
	ctx, cancel := limit(whole, r.TaskTimeout, "a task", "jobs.timeout")
	defer cancel()
	var err error
	if spec.Kind == review.KindPrepare {
		// The snapshot serves later tasks, so it gets the run's time.
		f.output.Plan, err = r.prepared.prepare(ctx, whole, &r.Options, spec)
	} else if f.evidence, err = r.prepared.evidence(spec.Slice); err == nil {
		f.output, err = engine.Perform(ctx, spec, engine.Inputs{
			Model: client, Evidence: f.evidence, Snapshot: r.prepared.snapshot, Knowledge: r.Knowledge,
			Consumers: consumers.Places{Open: r.openSibling, Search: noOrganization}, Env: programEnvironment(),
		})
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		f.output = review.Output{Failure: review.AsFailure(err)}
	}
	f.end = time.Now()
	return f
}

// record holds an output to the same checks as a worker's in a cluster.
func (r *run) record(f finished) {
	output, err := r.accept(&f)
	if err != nil {
		output = review.Output{Failure: review.Fail(review.TaskFailed, "the output of %s was refused: %s", f.task.Name, err)}
	}
	name := f.task.Name
	r.state.Records[name] = review.Record{Task: name, Output: output, Started: f.start, Finished: f.end, Usage: r.sessions[name].Usage()}
	delete(r.sessions, name)
}

func (r *run) accept(f *finished) (_ review.Output, err error) {
	if f.output.Plan != nil {
		r.state.Memory = r.recall()
		if f.evidence, err = r.prepared.evidence(r.state.Needs(&f.task, &f.output)); err != nil {
			return review.Output{}, err
		}
	}
	return r.state.Accept(f.task, f.output, f.evidence.Documents, f.evidence.ReadHead(r.prepared.snapshot))
}
