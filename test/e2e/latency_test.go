//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("Four slices with an instant model", func() {
	// The times are only reported: they depend on the machine.
	It("go from apply to verdict", Label("latency"), func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, scenario.SmallSlices)
		var times []time.Duration
		for range 5 {
			spec := byURL(propose(ctx, harness.Public, scenario.WideChange(4)))

			start := time.Now()
			r := p.Apply(ctx, spec)
			r.Await(ctx, scenario.MergeReady())
			times = append(times, time.Since(start).Round(100*time.Millisecond))

			Expect(r.Status.Change.Slices).To(BeEquivalentTo(4))
			Expect(r.Status.Usage.Calls).To(BeEquivalentTo(4))
			Eventually(ctx, r.RunningPods).Should(BeEmpty())
		}
		AddReportEntry("Apply to verdict", times)
		AddReportEntry("One empty Job", []time.Duration{emptyJob(ctx, p), emptyJob(ctx, p), emptyJob(ctx, p)})
	})
})

// workerPod is the pod of one of the project's Jobs, changed to only print Assay's version.
func workerPod(ctx SpecContext, p *scenario.Project) corev1.PodSpec {
	GinkgoHelper()
	var jobs batchv1.JobList
	Expect(cluster.List(ctx, &jobs, client.InNamespace(p.Namespace))).To(Succeed())
	pod := jobs.Items[0].Spec.Template.Spec
	pod.Containers[0].Command = []string{"/usr/local/bin/assay", "version"}
	return pod
}

// emptyJob times such a Job from its creation to Complete.
func emptyJob(ctx SpecContext, p *scenario.Project) time.Duration {
	pod := workerPod(ctx, p)
	job := &batchv1.Job{ObjectMeta: p.Meta(scenario.RandomName()), Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: pod}}}
	start := time.Now()
	Expect(cluster.Create(ctx, job)).To(Succeed())
	Eventually(ctx, func() (*metav1.Time, error) {
		err := cluster.Get(ctx, client.ObjectKeyFromObject(job), job)
		return job.Status.CompletionTime, err
	}).ShouldNot(BeNil())
	return time.Since(start).Round(100 * time.Millisecond)
}

var _ = Describe("A webhook", Label("latency"), func() {
	It("starts one run", func(ctx SpecContext) {
		if webhookURL(ctx) == "" {
			Skip("This machine cannot reach the manager's Service")
		}
		p, proxy := newProject(ctx), httputil.NewSingleHostReverseProxy(scenario.Must(url.Parse(webhookURL(ctx))))
		p.Configure(ctx)
		var delivered atomic.Pointer[time.Time]
		server := &httptest.Server{Listener: scenario.Must(cluster.Listen(ctx)), Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Gitea-Event") == "pull_request" {
				delivered.Store(new(time.Now()))
			}
			proxy.ServeHTTP(w, r)
		})}}
		server.Start()
		DeferCleanup(server.Close)
		var times []time.Duration
		for i := range 3 {
			pull := p.Follow(ctx, gitea, server.URL)
			pull.Open(ctx, scenario.CleanChange)
			Eventually(ctx, p.Runs).WithPolling(5 * time.Millisecond).Should(HaveLen(i + 1))
			if at := delivered.Swap(nil); at != nil { // or a new repository's first poll came sooner
				times = append(times, time.Since(*at).Round(time.Millisecond))
			}
			pull.AwaitStatus(ctx, "success")
		}
		AddReportEntry("Delivery to run", times)
	})
})
