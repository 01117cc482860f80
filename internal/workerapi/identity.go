package workerapi

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create

const (
	extraPodName = "authentication.kubernetes.io/pod-name"
	extraPodUID  = "authentication.kubernetes.io/pod-uid"
	// identityTTL is how long a token is believed without asking the API server again.
	identityTTL = time.Minute
)

var errStranger = refuse(http.StatusForbidden, "the token is not that of a pod of one of Assay's Jobs")

// identity is the task that a token stands for.
type identity struct {
	run    client.ObjectKey
	runUID types.UID
	task   string
}

func (s *server) identify(request *http.Request) (identity, error) {
	token, _ := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	if token == "" {
		return identity{}, refuse(http.StatusUnauthorized, "a bearer token is needed")
	}
	key := review.Digest(token)
	if known, ok := s.identities.Get(key); ok {
		id, _ := known.(identity)
		return id, nil
	}
	pod, err := s.podOf(request.Context(), token)
	if err != nil {
		return identity{}, err
	}
	id, err := s.taskOf(request.Context(), pod)
	if err == nil {
		s.identities.Set(key, id, identityTTL)
	}
	return id, err
}

// podOf returns the pod to which the token is bound.
func (s *server) podOf(ctx context.Context, token string) (*corev1.Pod, error) {
	check := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: []string{task.Audience}}}
	if err := s.Client.Create(ctx, check); err != nil {
		return nil, err
	}
	if !check.Status.Authenticated || !slices.Contains(check.Status.Audiences, task.Audience) {
		return nil, refuse(http.StatusUnauthorized, "the token is not valid for the audience %s", task.Audience)
	}
	user := check.Status.User
	account, isAccount := strings.CutPrefix(user.Username, "system:serviceaccount:")
	names, uids := user.Extra[extraPodName], user.Extra[extraPodUID]
	if !isAccount || len(names) != 1 || len(uids) != 1 {
		return nil, errStranger
	}
	namespace, _, _ := strings.Cut(account, ":")
	var pod corev1.Pod
	return &pod, s.read(ctx, client.ObjectKey{Namespace: namespace, Name: names[0]}, types.UID(uids[0]), &pod)
}

// taskOf follows a pod to its Job and its run, and checks that the manager made that Job.
func (s *server) taskOf(ctx context.Context, pod *corev1.Pod) (identity, error) {
	var job batchv1.Job
	if err := s.readOwner(ctx, pod, &job); err != nil {
		return identity{}, err
	}
	var run v1alpha1.ReviewRun
	if err := s.readOwner(ctx, &job, &run); err != nil {
		return identity{}, err
	}
	name := job.Labels[v1alpha1.LabelTaskName]
	if !owned.Is(&job, &run, name) || pod.Labels[v1alpha1.LabelRunUID] != string(run.UID) {
		return identity{}, errStranger
	}
	return identity{run: client.ObjectKeyFromObject(&run), runUID: run.UID, task: name}, nil
}

func (s *server) readOwner(ctx context.Context, object, into client.Object) error {
	owner := metav1.GetControllerOf(object)
	if owner == nil {
		return errStranger
	}
	return s.read(ctx, client.ObjectKey{Namespace: object.GetNamespace(), Name: owner.Name}, owner.UID, into)
}

// read finds the object with that UID in the cache or, if the cache lags, past it.
func (s *server) read(ctx context.Context, key client.ObjectKey, uid types.UID, into client.Object) error {
	for _, reader := range []client.Reader{s.Client, s.Reader} {
		err := reader.Get(ctx, key, into)
		if err == nil && into.GetUID() == uid {
			return nil
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return errStranger
}
