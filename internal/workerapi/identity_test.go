package workerapi

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/telemetry"
)

// caller is a request from the pod of a prepare Job, and all that vouches for it.
type caller struct {
	path, token string
	review      authenticationv1.TokenReviewStatus
	pod         *corev1.Pod
	job         *batchv1.Job
	run         *v1alpha1.ReviewRun
}

func newCaller() *caller {
	run := &v1alpha1.ReviewRun{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "run", UID: "run-uid"}}
	job := &batchv1.Job{ObjectMeta: owned.Meta(run, "prepare")}
	job.UID, job.Labels[v1alpha1.LabelTaskName] = "job-uid", "prepare"
	return &caller{
		path: task.PathSpec, token: "token", run: run, job: job,
		pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: "pod", UID: "pod-uid", Labels: job.Labels,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))},
		}},
		review: authenticationv1.TokenReviewStatus{Authenticated: true, Audiences: []string{task.Audience}, User: authenticationv1.UserInfo{
			Username: "system:serviceaccount:shop:default",
			Extra:    map[string]authenticationv1.ExtraValue{extraPodName: {"pod"}, extraPodUID: {"pod-uid"}},
		}},
	}
}

// call answers the caller from a manager whose cache has seen only the run so far.
func (c *caller) call(t *testing.T) *httptest.ResponseRecorder {
	g := NewWithT(t)
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, batchv1.AddToScheme, v1alpha1.AddToScheme)
	g.Expect(kinds.AddToScheme(scheme)).To(Succeed())
	api := fake.NewClientBuilder().WithScheme(scheme).WithObjects(c.run, c.job, c.pod).Build()
	cached := fake.NewClientBuilder().WithScheme(scheme).WithObjects(c.run).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(_ context.Context, _ client.WithWatch, object client.Object, _ ...client.CreateOption) error {
			check := object.(*authenticationv1.TokenReview)
			g.Expect(check.Spec).To(Equal(authenticationv1.TokenReviewSpec{Token: c.token, Audiences: []string{task.Audience}}))
			check.Status = c.review
			return nil
		},
	}).Build()
	books := ledger.New(api, api, clock.RealClock{})
	book, err := books.Open(t.Context(), c.run)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(book.Admit(t.Context(), &ledger.Admission{})).To(Succeed())

	request, response := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+c.token)
	Handler(API{Tracer: telemetry.NewTracer(), Client: cached, Reader: api, Ledger: books}).ServeHTTP(response, request)
	return response
}

func TestWhoIsServed(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*caller)
		status int
	}{
		"the pod of a run's Job":            {func(*caller) {}, http.StatusOK},
		"no token":                          {func(c *caller) { c.token = "" }, http.StatusUnauthorized},
		"an invalid token":                  {func(c *caller) { c.review.Authenticated = false }, http.StatusUnauthorized},
		"a token for another audience":      {func(c *caller) { c.review.Audiences = []string{"api"} }, http.StatusUnauthorized},
		"a person's token":                  {func(c *caller) { c.review.User.Username = "shop" }, http.StatusForbidden},
		"a token that is bound to no pod":   {func(c *caller) { c.review.User.Extra = nil }, http.StatusForbidden},
		"a token of another namespace":      {func(c *caller) { c.review.User.Username = "system:serviceaccount:other:default" }, http.StatusForbidden},
		"an earlier pod of that name":       {func(c *caller) { c.pod.UID = "later" }, http.StatusForbidden},
		"a pod with no Job":                 {func(c *caller) { c.pod.OwnerReferences = nil }, http.StatusForbidden},
		"a pod without the guarded label":   {func(c *caller) { c.pod.Labels = nil }, http.StatusForbidden},
		"a Job without the guarded label":   {func(c *caller) { c.job.Labels = map[string]string{v1alpha1.LabelTaskName: "prepare"} }, http.StatusForbidden},
		"a Job relabelled as another task":  {func(c *caller) { c.job.Labels[v1alpha1.LabelTaskName] = "restore" }, http.StatusForbidden},
		"a Job of an earlier run":           {func(c *caller) { c.run.UID = "later" }, http.StatusForbidden},
		"a route for another kind of task":  {func(c *caller) { c.path = task.PathEvidence }, http.StatusForbidden},
		"a fetch that needs no relay":       {func(c *caller) { c.path = task.PathGit + "/info/refs" }, http.StatusForbidden},
		"the pod of a run that's cancelled": {func(c *caller) { c.run.Spec.Cancel = true }, http.StatusGone},
	} {
		t.Run(name, func(t *testing.T) {
			caller := newCaller()
			c.change(caller)
			NewWithT(t).Expect(caller.call(t)).To(HaveHTTPStatus(c.status))
		})
	}
}
