package controller

import (
	"maps"
	"math"
	"path"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Worker says what a task's pod runs, and how it reaches the manager.
type Worker struct {
	Image      string
	PullPolicy corev1.PullPolicy
	ManagerURL string
	// ManagerCA is the PEM certificate of the worker API.
	ManagerCA string
}

const (
	workerContainer = "worker"
	// annotationRunName leads from a pod to its run; the label may hold only part of the name.
	annotationRunName = "assay.dev/run-name"
	// jobTTLSeconds keeps a finished Job for its logs. Its record does not depend on it.
	jobTTLSeconds = 3600
	tokenSeconds  = 3600
)

func newJob(run *v1alpha1.ReviewRun, admission *ledger.Admission, t review.Task, worker Worker) *batchv1.Job {
	meta := owned.Meta(run, t.Name)
	meta.Labels[v1alpha1.LabelTask] = string(t.Kind)
	meta.Labels[v1alpha1.LabelTaskName] = t.Name
	jobs := &admission.Profile.Jobs
	meta.Labels = over(jobs.Labels, meta.Labels)
	pod := newPod(jobs.Resources, worker)
	pod.NodeSelector, pod.Tolerations, pod.RuntimeClassName, pod.PriorityClassName = over(jobs.NodeSelector, nil), jobs.Tolerations, jobs.RuntimeClassName, jobs.PriorityClassName
	for _, ref := range jobs.ImagePullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference(ref))
	}
	if ref := admission.Repository.CloneSecretRef; ref != nil && t.Kind == review.KindPrepare {
		// Optional, so that a Secret deleted since admission fails the fetch by name
		// and does not leave the pod waiting for its volume.
		mount(&pod, "clone", task.CloneSecretDir, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: ref.Name, Optional: new(true)}})
	}
	if program := admission.Settings.Program(&t); program != nil {
		borrowImage(&pod, program.Image, *jobs.ProgramUser)
	}
	return &batchv1.Job{
		ObjectMeta: meta,
		Spec: batchv1.JobSpec{
			BackoffLimit:            jobs.Retries,
			ActiveDeadlineSeconds:   new(int64(math.Ceil(jobs.Timeout.Seconds()))),
			TTLSecondsAfterFinished: new(int32(jobTTLSeconds)),
			PodFailurePolicy:        podFailurePolicy(),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(meta.Labels), Annotations: over(jobs.Annotations, map[string]string{annotationRunName: run.Name})},
				Spec:       pod,
			},
		},
	}
}

// over lays Assay's own entries over those of a profile.
func over(theirs map[string]v1alpha1.Text, ours map[string]string) map[string]string {
	all := map[string]string{}
	for key, value := range theirs {
		all[key] = string(value)
	}
	maps.Copy(all, ours)
	return all
}

// podFailurePolicy spends no retry on an eviction, and none on a hopeless task.
func podFailurePolicy() *batchv1.PodFailurePolicy {
	return &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
		Action:          batchv1.PodFailurePolicyActionIgnore,
		OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
	}, {
		Action: batchv1.PodFailurePolicyActionFailJob,
		OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
			ContainerName: new(workerContainer), Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{task.ExitFatal},
		},
	}}}
}

// newPod meets PodSecurity's restricted level and fixes no UID. Its only
// credential is a token that nothing but the manager accepts.
func newPod(resources *corev1.ResourceRequirements, worker Worker) corev1.PodSpec {
	if resources == nil {
		resources = &corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse("128Mi")},
			Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("2Gi")},
		}
	}
	pod := corev1.PodSpec{
		RestartPolicy:                 corev1.RestartPolicyNever,
		AutomountServiceAccountToken:  new(false),
		EnableServiceLinks:            new(false),
		TerminationGracePeriodSeconds: new(int64(2)),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:   new(true),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{{
			Name:            workerContainer,
			Image:           worker.Image,
			ImagePullPolicy: worker.PullPolicy,
			Command:         []string{task.WorkerPath},
			Env: []corev1.EnvVar{
				{Name: task.EnvManager, Value: worker.ManagerURL},
				{Name: task.EnvManagerCA, Value: worker.ManagerCA},
				{Name: "HOME", Value: task.WorkDir},
				{Name: "TMPDIR", Value: task.WorkDir},
			},
			Resources:                *resources.DeepCopy(),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false),
				ReadOnlyRootFilesystem:   new(true),
				Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
	mount(&pod, "work", task.WorkDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	mount(&pod, "token", path.Dir(task.TokenPath), corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{
			Audience: task.Audience, Path: path.Base(task.TokenPath), ExpirationSeconds: new(int64(tokenSeconds)),
		}}},
	}})
	return pod
}

// borrowImage runs the worker in a linter's or an agent's image, into which an init container copies it.
func borrowImage(pod *corev1.PodSpec, image string, user int64) {
	mount(pod, "worker", task.BorrowedDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	main, copied := &pod.Containers[0], path.Join(task.BorrowedDir, "worker")
	install := main.DeepCopy()
	install.Name, install.Args = "install", []string{"install", copied}
	pod.InitContainers = []corev1.Container{*install}
	main.Image, main.ImagePullPolicy, main.Command = image, "", []string{copied}
	if user != 0 {
		main.SecurityContext.RunAsUser = &user
	}
}

func mount(pod *corev1.PodSpec, name, at string, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	container := &pod.Containers[0]
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: at, ReadOnly: source.EmptyDir == nil})
}
