package controller

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// jobEvidence is what is known of a Job whose task has no record.
type jobEvidence struct {
	job  *batchv1.Job
	pods []corev1.Pod
	// refusals are the Job's FailedCreate events.
	refusals []corev1.Event
}

// trouble is why a Job gives no output. It may yet clear up, unless since is zero.
type trouble struct {
	*review.Failure
	since time.Time
}

// diagnose returns the first trouble that a Job has, or nil.
func diagnose(e *jobEvidence) *trouble {
	for _, check := range []func(*jobEvidence) *trouble{jobTimedOut, jobFailed, jobLeftNoOutput, podWasRefused, podHasNoNode, containerCannotStart} {
		if found := check(e); found != nil {
			return found
		}
	}
	return nil
}

func jobTimedOut(e *jobEvidence) *trouble {
	if failed := jobCondition(e.job, batchv1.JobFailed); failed == nil || failed.Reason != batchv1.JobReasonDeadlineExceeded {
		return nil
	}
	return &trouble{Failure: review.Fail(review.DeadlineExceeded, "the task passed its timeout; raise the profile's spec.jobs.timeout")}
}

func jobFailed(e *jobEvidence) *trouble {
	failed := jobCondition(e.job, batchv1.JobFailed)
	if failed == nil {
		return nil
	}
	exit := e.lastExit()
	switch {
	case exit == nil:
		return &trouble{Failure: review.Fail(review.TaskFailed, "Job %s failed: %s", e.job.Name, failed.Message)}
	case exit.Reason == "OOMKilled":
		return &trouble{Failure: review.Fail(reasonOutOfMemory, "the task ran out of memory; raise the profile's spec.jobs.resources")}
	}
	return &trouble{Failure: review.Fail(review.TaskFailed, "Job %s exited with code %d: %s", e.job.Name, exit.ExitCode, secrets.Mask(strings.TrimSpace(exit.Message)))}
}

func jobLeftNoOutput(e *jobEvidence) *trouble {
	if jobCondition(e.job, batchv1.JobComplete) == nil {
		return nil
	}
	return &trouble{Failure: review.Fail(review.TaskFailed, "Job %s completed without returning an output", e.job.Name)}
}

func podWasRefused(e *jobEvidence) *trouble {
	// An event from before the Job last had a pod, or was resumed, is no longer news.
	since := e.job.CreationTimestamp.Time
	if start := e.job.Status.StartTime; start != nil {
		since = start.Time
	}
	for i := range e.pods {
		if created := e.pods[i].CreationTimestamp.Time; created.After(since) {
			since = created
		}
	}
	for i := range e.refusals {
		if event := &e.refusals[i]; !event.LastTimestamp.Time.Before(since) {
			return &trouble{review.Fail(reasonPodRefused, "%s", event.Message), since}
		}
	}
	return nil
}

func podHasNoNode(e *jobEvidence) *trouble {
	pod := e.livePod()
	if pod == nil {
		return nil
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable {
			return &trouble{review.Fail(reasonUnschedulable, "%s", c.Message), c.LastTransitionTime.Time}
		}
	}
	return nil
}

func containerCannotStart(e *jobEvidence) *trouble {
	pod := e.livePod()
	if pod == nil {
		return nil
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		switch {
		case waiting == nil || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing":
		case strings.Contains(waiting.Reason, "Image"):
			return &trouble{review.Fail(reasonImageUnavailable, "image %s: %s: %s", status.Image, waiting.Reason, waiting.Message), pod.CreationTimestamp.Time}
		default:
			return &trouble{review.Fail(reasonContainerCannotStart, "%s: %s", waiting.Reason, waiting.Message), pod.CreationTimestamp.Time}
		}
	}
	return nil
}

// forgotten reports whether Kubernetes started the Job a while ago, and has neither made a pod nor said why not.
// Its controller keeps count of the pods it awaits by the Job's name, so one made again can wait for its forerunner's pod until its deadline.
func (e *jobEvidence) forgotten(now time.Time) bool {
	status := &e.job.Status
	if len(e.pods) > 0 || status.Failed > 0 || jobSuspended(e.job) || jobCondition(e.job, batchv1.JobSuspended) != nil {
		return false
	}
	return status.StartTime != nil && now.Sub(status.StartTime.Time) >= time.Minute
}

// livePod returns the pod that has not ended, or nil.
func (e *jobEvidence) livePod() *corev1.Pod {
	for i := range e.pods {
		if phase := e.pods[i].Status.Phase; phase != corev1.PodFailed && phase != corev1.PodSucceeded {
			return &e.pods[i]
		}
	}
	return nil
}

// lastExit returns how the worker last ended, or nil.
func (e *jobEvidence) lastExit() *corev1.ContainerStateTerminated {
	var last *corev1.ContainerStateTerminated
	for i := range e.pods {
		for _, status := range e.pods[i].Status.ContainerStatuses {
			if exit := status.State.Terminated; exit != nil && status.Name == workerContainer && (last == nil || last.FinishedAt.Before(&exit.FinishedAt)) {
				last = exit
			}
		}
	}
	return last
}
