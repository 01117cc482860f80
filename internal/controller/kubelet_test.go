package controller_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/worker"
	"assay.dev/assay/test/scenario"
)

// testKubelet stands in for the Job controller and the kubelet. For each Job it makes one pod,
// and runs the real worker with a token that is bound to that pod.
//
// It does not stop the worker of a deleted Job, so the manager must cope with what comes late.
type testKubelet struct {
	dir string
	// stuck holds, by namespace, the reason for which its containers do not start.
	stuck sync.Map
	// working holds the namespace of each pod whose worker runs.
	working sync.Map
}

func startKubelet(config *rest.Config) *testKubelet {
	k := &testKubelet{dir: GinkgoT().TempDir()}
	ctx, cancel := context.WithCancel(context.Background())
	jobs := scenario.Must(scenario.Must(client.NewWithWatch(config, client.Options{})).Watch(ctx, &batchv1.JobList{}))
	var running sync.WaitGroup
	running.Go(func() {
		for event := range jobs.ResultChan() {
			if job, ok := event.Object.(*batchv1.Job); ok && event.Type == watch.Added {
				running.Go(func() {
					if err := k.runJob(ctx, job); err != nil {
						GinkgoLogr.Error(err, "Running a Job", "job", job.Name)
					}
				})
			}
		}
	})
	DeferCleanup(func() {
		cancel()
		running.Wait()
	})
	return k
}

func (k *testKubelet) runJob(ctx context.Context, job *batchv1.Job) error {
	pod := &corev1.Pod{ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
	pod.Namespace, pod.GenerateName, pod.Spec.ServiceAccountName = job.Namespace, job.Name+"-", "default"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	if err := cluster.Create(ctx, pod); err != nil {
		return err
	}
	if reason, stuck := k.stuck.Load(job.Namespace); stuck {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
			Name: pod.Spec.Containers[0].Name, Image: pod.Spec.Containers[0].Image,
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason.(string)}},
		}}
		return cluster.Status().Update(ctx, pod)
	}
	w, err := k.newWorker(ctx, pod)
	if err != nil {
		return err
	}
	k.working.Store(pod.UID, pod.Namespace)
	defer k.working.Delete(pod.UID)
	return client.IgnoreNotFound(finishJob(ctx, job, w.Run(ctx)))
}

func (k *testKubelet) atWork(namespace string) bool {
	for _, in := range k.working.Range {
		if in == namespace {
			return true
		}
	}
	return false
}

func (k *testKubelet) newWorker(ctx context.Context, pod *corev1.Pod) (*worker.Worker, error) {
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences:      []string{task.Audience},
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}}
	if err := cluster.SubResource("token").Create(ctx, account, token); err != nil {
		return nil, err
	}
	dir := filepath.Join(k.dir, string(pod.UID))
	w := &worker.Worker{
		Manager: &worker.Manager{URL: manager.server.URL, HTTP: http.DefaultClient, TokenPath: dir + ".token"},
		WorkDir: dir, CloneSecretDir: dir + ".clone",
		Log: slog.New(slog.NewTextHandler(GinkgoWriter, nil)).With("pod", pod.Name),
	}
	return w, errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(w.Manager.TokenPath, []byte(token.Status.Token), 0o600))
}

func finishJob(ctx context.Context, job *batchv1.Job, exitCode int) error {
	now := metav1.Now()
	job.Status = batchv1.JobStatus{StartTime: &now, Failed: 1}
	conditions := []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}
	if exitCode == task.ExitDone {
		job.Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1}
		conditions = []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}
	}
	for _, kind := range conditions {
		job.Status.Conditions = append(job.Status.Conditions, batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue})
	}
	return cluster.Status().Update(ctx, job)
}
