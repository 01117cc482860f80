//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
)

var _ = Describe("A run under way", func() {
	It("starts no Job while it is suspended, and goes on when resumed", func(ctx SpecContext) {
		p := newProject(ctx, holdReviews)
		p.configure(ctx, smallSlices, func(spec *v1alpha1.ReviewProfileSpec) { spec.Slices.Parallelism = 1 })
		r := p.review(ctx, wideChange(2))
		p.awaitCalls(ctx, 1)

		Expect(r.edit(ctx, cluster, func(run *v1alpha1.ReviewRun) { run.Spec.Suspend = true })).To(Succeed())
		r.await(ctx, HaveField("Reason", "Suspended"))
		p.model.Release("reviews")
		r.await(ctx, HaveField("Tasks", HaveExactElements(
			HaveField("State", "Succeeded"), HaveField("State", "Succeeded"), HaveField("State", "Pending"),
		)))
		Consistently(ctx, p.model.Requests).Should(HaveLen(1))

		Expect(r.edit(ctx, cluster, func(run *v1alpha1.ReviewRun) { run.Spec.Suspend = false })).To(Succeed())
		r.await(ctx, mergeReady())
		Expect(p.model.Requests()).To(HaveLen(2))
	})

	It("stops its running slices when cancelled, and publishes nothing that arrives later", func(ctx SpecContext) {
		p := newProject(ctx, holdReviews, fakemodel.Rule{When: "Row07", Report: &fakemodel.Finding{Title: "Too narrow"}})
		p.configure(ctx, smallSlices)
		r := p.review(ctx, wideChange(3))
		p.awaitCalls(ctx, 3)
		Eventually(ctx, r.runningPods).Should(HaveLen(3))

		Expect(r.edit(ctx, cluster, func(run *v1alpha1.ReviewRun) { run.Spec.Cancel = true })).To(Succeed())
		r.await(ctx, end(v1alpha1.PhaseCancelled, "Cancelled"))
		Eventually(ctx, r.runningPods).Should(BeEmpty())

		p.model.Release("reviews")
		Consistently(ctx, r.findings).Should(BeEmpty())
		Expect(r.refresh(ctx)).To(And(HaveField("Phase", v1alpha1.PhaseCancelled), HaveField("Verdict", "")))
		Expect(p.model.Requests()).To(HaveLen(3))
	})

	It("outlives the manager's pod and its store, and pays for no recorded slice again", func(ctx SpecContext) {
		p := newProject(ctx, fakemodel.Rule{When: "Shelf1Row", Hold: "second"})
		p.configure(ctx, smallSlices)
		r := p.review(ctx, wideChange(2))
		p.awaitCalls(ctx, 2)
		r.await(ctx, HaveField("Tasks", ContainElement(And(HaveField("Name", HavePrefix("review")), HaveField("State", "Succeeded")))))

		Expect(cluster.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(harness.ManagerNamespace), harness.ManagerLabels)).To(Succeed())
		By("waiting for the next manager to ask again for the reply that was in flight")
		p.awaitCalls(ctx, 3)
		p.model.Release("second")

		r.await(ctx, mergeReady())
		Expect(r.Status.Coverage).To(Equal(&v1alpha1.Coverage{Files: 2, Reviewed: 2}))
		Expect(p.model.Requests()[2:]).To(ConsistOf(HaveField("Files", ConsistOf("shelf1/rows.go"))))
	})
})
