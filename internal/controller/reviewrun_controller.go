package controller

import (
	"context"
	"errors"
	"maps"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/telemetry"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewruns,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=assay.dev,resources=reviewruns/status,verbs=update
// +kubebuilder:rbac:groups=assay.dev,resources=reviewruns/finalizers,verbs=update

const concurrentRuns = 8

type runReconciler struct {
	Options
	client client.Client
	// reader goes past the cache.
	reader   client.Reader
	recorder events.EventRecorder
	queue    *queue
}

func setupRuns(mgr ctrl.Manager, options Options) error {
	r := &runReconciler{
		Options:  options,
		client:   mgr.GetClient(),
		reader:   mgr.GetAPIReader(),
		recorder: mgr.GetEventRecorder("assay"),
		queue:    newQueue(options.MaxActiveRuns),
	}
	r.queue.perNamespace = options.MaxPerNamespace
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ReviewRun{}).
		Owns(&batchv1.Job{}).
		Owns(&v1alpha1.ReviewFinding{}).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(runOfPod)).
		WatchesRawSource(source.Channel(options.Ledger.Changes(), &handler.EnqueueRequestForObject{})).
		WatchesRawSource(r.queue.source(mgr.GetClient())).
		WithOptions(controller.Options{MaxConcurrentReconciles: concurrentRuns}).
		Complete(r)
}

// pass is one reconciliation of one run. It edits the run's status in memory.
type pass struct {
	*runReconciler
	run *v1alpha1.ReviewRun
	now time.Time
	// requeue is when to look again if nothing happens, or 0 for never.
	requeue time.Duration

	book   *ledger.Book
	state  *review.State
	series *membership
	// jobs are by task, and findings by ID.
	jobs     map[string]*batchv1.Job
	findings map[string]*v1alpha1.ReviewFinding
	// obstacles say, by task, what keeps it from starting.
	obstacles map[string]*review.Failure
}

// Reconcile moves a run one step on.
func (r *runReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var run v1alpha1.ReviewRun
	err := r.client.Get(ctx, req.NamespacedName, &run)
	if apierrors.IsNotFound(err) || !run.DeletionTimestamp.IsZero() {
		r.release(req.NamespacedName)
		return ctrl.Result{}, nil
	}
	if err != nil {
		return ctrl.Result{}, err
	}

	before := run.Status.DeepCopy()
	p := &pass{runReconciler: r, run: &run, now: r.Clock.Now(), obstacles: map[string]*review.Failure{}}
	err = p.advance(ctx)
	if err != nil && !apierrors.IsConflict(err) && !run.Finished() {
		p.progress(run.Status.Phase, reasonRetrying, err.Error())
	}
	return requeueAfter(p.requeue, errors.Join(err, p.writeStatus(ctx, before)))
}

func (p *pass) advance(ctx context.Context) (err error) {
	if err := p.observeJobs(ctx); err != nil {
		return err
	}
	if p.run.Status.Phase == "" {
		p.run.Status.Retried = retryToken(p.run)
	}
	switch {
	case wantsRetry(p.run):
		return p.retry(ctx)
	case p.run.Finished():
		p.release(client.ObjectKeyFromObject(p.run))
		return errors.Join(p.stopJobs(ctx, p.run.Status.CompletionTime.Time), p.publishCancel(ctx))
	case p.run.Spec.Cancel:
		p.cancel()
		return p.stopJobs(ctx, p.now)
	}
	if p.book, err = p.Ledger.Open(ctx, p.run); err != nil {
		return err
	}
	if err := p.observeSeries(ctx); err != nil {
		return err
	}
	if p.book.Admission() == nil {
		if err := p.admit(ctx); err != nil || p.book.Admission() == nil {
			return err
		}
	}
	step, err := p.decide(ctx)
	if err != nil {
		return err
	}
	return p.act(ctx, &step)
}

// decide gathers all that bears on the run, and asks what comes next.
func (p *pass) decide(ctx context.Context) (review.Step, error) {
	if err := p.takeDecision(ctx); err != nil {
		return review.Step{}, err
	}
	if err := p.observeFindings(ctx, p.client, ofRun(p.run)...); err != nil {
		return review.Step{}, err
	}
	p.refreshState()
	if err := p.failLostTasks(ctx); err != nil {
		return review.Step{}, err
	}
	step := review.Next(p.state)
	if step.End != nil && len(p.state.Triage) > 0 {
		// An end is final, so it may not rest on triage that has been undone.
		selector := client.MatchingLabels{v1alpha1.LabelRunUID: string(p.run.UID)}
		if err := p.observeFindings(ctx, p.reader, client.InNamespace(p.run.Namespace), selector); err != nil {
			return review.Step{}, err
		}
		p.refreshState()
		step = review.Next(p.state)
	}
	return step, nil
}

func (p *pass) refreshState() {
	p.state = p.book.State()
	p.state.Running = map[string]bool{}
	for name := range p.jobs {
		p.state.Running[name] = true
	}
	p.state.Triage = map[string]review.Triage{}
	if p.current() {
		p.state.Notes = p.series.Notes
		maps.Copy(p.state.Triage, p.series.Triage)
	}
	for id, finding := range p.findings {
		if triage := honouredTriage(finding); triage.State != "" {
			p.state.Triage[id] = triage
		}
	}
	p.state.Decisions = map[review.Gate]review.Decision{}
	for _, d := range p.run.Status.Decisions {
		p.state.Decisions[review.Gate(d.Gate)] = review.Decision(d.Decision)
	}
}

func (p *pass) act(ctx context.Context, step *review.Step) error {
	working := step.End == nil && step.Gate == ""
	if working {
		if err := p.work(ctx, step); err != nil {
			return err
		}
	}
	p.summarize(step)
	settled, err := p.share(ctx, step)
	switch {
	case err != nil:
		if !working && !apierrors.IsConflict(err) {
			p.run.Status.Phase = v1alpha1.PhasePublishing
		}
		return err
	case step.End != nil && !settled:
		return p.awaitPublishing(ctx)
	case step.End != nil:
		p.finish(step.End)
	case step.Gate != "":
		return p.await(ctx, step)
	}
	return nil
}

// share gives what the run has found to its series, its forge and its ReviewFindings.
func (p *pass) share(ctx context.Context, step *review.Step) (settled bool, err error) {
	if err := p.remember(ctx, step); err != nil {
		return false, err
	}
	before := p.run.Status.Publication.DeepCopy()
	placements, settled, err := p.publish(ctx, p.news(step))
	if err != nil {
		return false, err
	}
	if err = p.writeFindings(ctx, step.Findings, placements); err != nil && before != nil {
		p.run.Status.Publication.Told = before.Told // so that the placements are learned again
	}
	return settled, err
}

// writeStatus writes the status if it changed, and only then tells of the change.
func (p *pass) writeStatus(ctx context.Context, before *v1alpha1.ReviewRunStatus) error {
	observe(&p.run.Status.Observation, p.run.Generation)
	if equality.Semantic.DeepEqual(before, &p.run.Status) {
		return nil
	}
	if err := p.client.Status().Update(ctx, p.run); err != nil {
		return client.IgnoreNotFound(err)
	}
	p.announce(before)
	return p.account(ctx, before)
}

// account closes the books of a run that has come to rest.
func (p *pass) account(ctx context.Context, before *v1alpha1.ReviewRunStatus) error {
	book := p.Ledger.Lookup(p.run)
	admitted := book != nil && book.Admission() != nil
	if p.run.Finished() && before.CompletionTime == nil {
		state := &review.State{}
		if admitted {
			state = book.State()
		}
		telemetry.CountRun(p.run)
		telemetry.CountFaults(p.run.Namespace, review.Assess(state).Sources)
		p.Tracer.Run(ctx, p.run, state.Records)
		log.FromContext(ctx).Info("Finished", "phase", p.run.Status.Phase, "verdict", p.run.Status.Verdict, "reason", p.run.Status.Reason)
	}
	if admitted && (p.run.Finished() || p.run.Status.Gate != "") {
		return book.Settle(ctx)
	}
	return nil
}

func (r *runReconciler) release(run client.ObjectKey) {
	r.queue.leave(run)
	r.Ledger.Close(run)
}

// wakeIn asks for another pass after at most that long.
func (p *pass) wakeIn(d time.Duration) {
	if d = max(d, time.Millisecond); p.requeue == 0 || d < p.requeue {
		p.requeue = d
	}
}

// requeueAfter is a reconciler's result. A conflict is no error: it means that
// the cache is about to deliver a newer object.
func requeueAfter(d time.Duration, err error) (ctrl.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: d}, nil
}
