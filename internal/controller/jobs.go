package controller

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=events,verbs=list

const (
	// linger is how long a Job may take to complete once the review is over. One
	// that is kept alive by an injected sidecar is then deleted.
	linger = 10 * time.Second
	// podPatience is how long a Job may have no pod before its events are read.
	podPatience = 3 * time.Second
)

func (p *pass) observeJobs(ctx context.Context) error {
	var list batchv1.JobList
	if err := p.client.List(ctx, &list, ofRun(p.run)...); err != nil {
		return err
	}
	p.jobs = map[string]*batchv1.Job{}
	for i := range list.Items {
		if job := &list.Items[i]; owned.Is(job, p.run, job.Labels[v1alpha1.LabelTaskName]) {
			p.jobs[job.Labels[v1alpha1.LabelTaskName]] = job
		}
	}
	return nil
}

// createJob is safe to repeat while the cache lags, since a task has one name.
func (p *pass) createJob(ctx context.Context, t review.Task) error {
	job := newJob(p.run, p.book.Admission(), t, p.Worker)
	p.book.Start(t.Name, p.now)
	if err := client.IgnoreAlreadyExists(p.client.Create(ctx, job)); err != nil {
		return fmt.Errorf("creating the Job of %s: %w", t.Name, err)
	}
	p.jobs[t.Name] = job
	return nil
}

// stopJobs deletes the Jobs that outlast a review that ended at that time. Finished
// Jobs stay, for their logs, until their TTL.
func (p *pass) stopJobs(ctx context.Context, ended time.Time) error {
	for _, job := range p.jobs {
		if jobFinished(job) {
			continue
		}
		if left := linger - p.now.Sub(ended); left > 0 && p.run.Status.Phase != v1alpha1.PhaseCancelled {
			p.wakeIn(left)
		} else if err := p.deleteJob(ctx, job); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) deleteJob(ctx context.Context, job *batchv1.Job) error {
	return client.IgnoreNotFound(p.client.Delete(ctx, job, client.PropagationPolicy(metav1.DeletePropagationBackground), client.Preconditions{UID: &job.UID}))
}

// inspect gathers what there is to know of a Job that has no record yet.
func (p *pass) inspect(ctx context.Context, job *batchv1.Job) (*jobEvidence, error) {
	p.book.Start(job.Labels[v1alpha1.LabelTaskName], job.CreationTimestamp.Time)
	var pods corev1.PodList
	if err := p.client.List(ctx, &pods, append(ofRun(p.run), client.MatchingLabels{batchv1.ControllerUidLabel: string(job.UID)})...); err != nil {
		return nil, err
	}
	evidence := &jobEvidence{job: job, pods: pods.Items}
	if jobFinished(job) || jobSuspended(job) || evidence.livePod() != nil {
		return evidence, nil
	}
	// A refused pod changes nothing that can be watched; only an event tells of it.
	p.wakeIn(podPatience)
	if p.now.Sub(job.CreationTimestamp.Time) < podPatience {
		return evidence, nil
	}
	var refusals corev1.EventList
	err := p.reader.List(ctx, &refusals, client.InNamespace(job.Namespace),
		client.MatchingFields{"involvedObject.uid": string(job.UID), "reason": "FailedCreate"})
	evidence.refusals = refusals.Items
	return evidence, err
}

func runOfPod(_ context.Context, pod client.Object) []ctrl.Request {
	name := pod.GetAnnotations()[annotationRunName]
	if name == "" {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: pod.GetNamespace(), Name: name}}}
}

func jobCondition(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	for i, c := range job.Status.Conditions {
		if c.Type == kind && c.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

func jobFinished(job *batchv1.Job) bool {
	return jobCondition(job, batchv1.JobComplete) != nil || jobCondition(job, batchv1.JobFailed) != nil
}

func jobSuspended(job *batchv1.Job) bool { return job.Spec.Suspend != nil && *job.Spec.Suspend }
