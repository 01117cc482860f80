package controller

import (
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/internal/review"
)

func minute(n int) metav1.Time { return metav1.NewTime(time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC)) }

func podsWith(statuses ...corev1.PodStatus) []corev1.Pod {
	var pods []corev1.Pod
	for _, status := range statuses {
		pods = append(pods, corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: minute(2)}, Status: status})
	}
	return pods
}

func exited(at int, reason, message string) corev1.PodStatus {
	exit := &corev1.ContainerStateTerminated{ExitCode: 1, Reason: reason, Message: message, FinishedAt: minute(at)}
	return corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{Name: workerContainer, State: corev1.ContainerState{Terminated: exit}}}}
}

func waitingFor(reason string) corev1.PodStatus {
	return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Image: "assay:1", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}}}
}

func TestDiagnose(t *testing.T) {
	failed := batchv1.JobCondition{Type: batchv1.JobFailed, Message: "backoff limit"}
	quota := []corev1.Event{{Message: "exceeded quota", LastTimestamp: minute(1)}}
	noNode := corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable, Message: "0/1 nodes", LastTransitionTime: minute(3),
	}}}
	for name, c := range map[string]struct {
		condition batchv1.JobCondition
		pods      []corev1.Pod
		refusals  []corev1.Event

		reason review.Reason
		says   string
		since  metav1.Time // zero for a trouble that cannot clear up
	}{
		"no pod yet":                {},
		"a pod that is starting":    {pods: podsWith(waitingFor("ContainerCreating"))},
		"a retry after a crash":     {pods: podsWith(exited(3, "Error", "crash"), corev1.PodStatus{Phase: corev1.PodRunning})},
		"a refusal, and then a pod": {pods: podsWith(corev1.PodStatus{}), refusals: quota},
		"past its deadline": {
			condition: batchv1.JobCondition{Type: batchv1.JobFailed, Reason: batchv1.JobReasonDeadlineExceeded},
			reason:    review.DeadlineExceeded, says: "spec.jobs.timeout",
		},
		"out of memory":            {condition: failed, pods: podsWith(exited(3, "OOMKilled", "")), reason: reasonOutOfMemory, says: "spec.jobs.resources"},
		"the last of two crashes":  {condition: failed, pods: podsWith(exited(4, "Error", "second"), exited(3, "OOMKilled", "")), reason: review.TaskFailed, says: "code 1: second"},
		"failed, its pods gone":    {condition: failed, reason: review.TaskFailed, says: "backoff limit"},
		"complete, with no output": {condition: batchv1.JobCondition{Type: batchv1.JobComplete}, reason: review.TaskFailed, says: "without returning"},
		"a refused pod":            {refusals: quota, reason: reasonPodRefused, says: "exceeded quota", since: minute(0)},
		"no node":                  {pods: podsWith(noNode), reason: reasonUnschedulable, says: "0/1 nodes", since: minute(3)},
		"no image":                 {pods: podsWith(waitingFor("ErrImageNeverPull")), reason: reasonImageUnavailable, says: "assay:1", since: minute(2)},
		"a bad configuration":      {pods: podsWith(waitingFor("CreateContainerConfigError")), reason: reasonContainerCannotStart, says: "ConfigError", since: minute(2)},
	} {
		t.Run(name, func(t *testing.T) {
			c.condition.Status = corev1.ConditionTrue
			job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: minute(0)}, Status: batchv1.JobStatus{Conditions: []batchv1.JobCondition{c.condition}}}
			got := diagnose(&jobEvidence{job: job, pods: c.pods, refusals: c.refusals})
			if got == nil {
				got = &trouble{Failure: &review.Failure{}}
			}
			if got.Reason != c.reason || !strings.Contains(got.Message, c.says) || !got.since.Equal(c.since.Time) {
				t.Errorf("got %s %q since %v, want %s %q since %v", got.Reason, got.Message, got.since, c.reason, c.says, c.since)
			}
		})
	}
}

func TestAStartedJobWithNoPodIsForgotten(t *testing.T) {
	started := minute(0)
	resuming := []batchv1.JobCondition{{Type: batchv1.JobSuspended, Status: corev1.ConditionTrue}}
	for name, c := range map[string]struct {
		status    batchv1.JobStatus
		pods      []corev1.Pod
		suspended bool
		want      bool
	}{
		"started long ago":    {status: batchv1.JobStatus{StartTime: &started}, want: true},
		"just started":        {status: batchv1.JobStatus{StartTime: new(minute(5))}},
		"not started":         {},
		"with a pod":          {status: batchv1.JobStatus{StartTime: &started}, pods: podsWith(corev1.PodStatus{})},
		"between two tries":   {status: batchv1.JobStatus{StartTime: &started, Failed: 1}},
		"held by a queue":     {status: batchv1.JobStatus{StartTime: &started}, suspended: true},
		"let go by the queue": {status: batchv1.JobStatus{StartTime: &started, Conditions: resuming}},
	} {
		evidence := jobEvidence{job: &batchv1.Job{Spec: batchv1.JobSpec{Suspend: &c.suspended}, Status: c.status}, pods: c.pods}
		if got := evidence.forgotten(minute(5).Time); got != c.want {
			t.Errorf("%s: forgotten is %t", name, got)
		}
	}
}
