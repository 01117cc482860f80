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
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A run under way", func() {
	It("starts no Job while it is suspended, and goes on when resumed", func(ctx SpecContext) {
		p := newProject(ctx, scenario.HoldReviews)
		p.Configure(ctx, scenario.SmallSlices, scenario.OneAtATime)
		r := p.Review(ctx, scenario.WideChange(2))
		p.AwaitCalls(ctx, 1)

		Expect(r.Edit(ctx, func(run *v1alpha1.ReviewRun) { run.Spec.Suspend = true })).To(Succeed())
		r.Await(ctx, HaveField("Reason", "Suspended"))
		p.Model.Release("reviews")
		r.Await(ctx, scenario.TasksAre("Succeeded", "Succeeded", "Pending"))
		Consistently(ctx, p.Model.Requests).Should(HaveLen(1))

		Expect(r.Edit(ctx, func(run *v1alpha1.ReviewRun) { run.Spec.Suspend = false })).To(Succeed())
		r.Await(ctx, scenario.MergeReady())
		Expect(p.Model.Requests()).To(HaveLen(2))
	})

	It("stops its running slices when cancelled, and publishes nothing that arrives later", func(ctx SpecContext) {
		p := newProject(ctx, scenario.HoldReviews, fakemodel.Rule{When: "Row07", Report: &fakemodel.Finding{Title: "Too narrow"}})
		p.Configure(ctx, scenario.SmallSlices)
		r := p.Review(ctx, scenario.WideChange(3))
		p.AwaitCalls(ctx, 3)
		Eventually(ctx, r.RunningPods).Should(HaveLen(3))

		Expect(r.Edit(ctx, func(run *v1alpha1.ReviewRun) { run.Spec.Cancel = true })).To(Succeed())
		r.Await(ctx, scenario.In(v1alpha1.PhaseCancelled, "Cancelled"))
		Eventually(ctx, r.RunningPods).Should(BeEmpty())

		p.Model.Release("reviews")
		Consistently(ctx, r.Findings).Should(BeEmpty())
		Expect(r.Refresh(ctx)).To(And(HaveField("Phase", v1alpha1.PhaseCancelled), HaveField("Verdict", "")))
		Expect(p.Model.Requests()).To(HaveLen(3))
	})

	It("comes to the same verdict if the manager's pod goes while it is pending, preparing and awaiting approval", func(ctx SpecContext) {
		p := newProject(ctx, scenario.ReportBug)
		replaceManager := func() {
			Expect(cluster.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(harness.ManagerNamespace), harness.ManagerLabels)).To(Succeed())
		}
		r := p.Review(ctx, scenario.BuggyChange)
		r.Await(ctx, HaveField("Phase", v1alpha1.PhasePending))
		replaceManager()
		p.Configure(ctx)
		Eventually(ctx, r.Jobs).WithArguments("prepare").ShouldNot(BeEmpty())
		replaceManager()
		r.Await(ctx, scenario.OpenGate("verdict"))
		replaceManager()
		Expect(r.Annotate(ctx, p.User(ctx, "approver", "assay-approver"), v1alpha1.ApprovePrefix+"verdict", "approver")).To(Succeed())
		r.Await(ctx, And(scenario.In(v1alpha1.PhaseSucceeded, "Approved"), HaveField("Verdict", "NeedsHuman")))
		Expect(r.Findings(ctx)).To(HaveLen(1))
		Expect(p.Model.Requests()).To(HaveLen(2))
	})

	It("outlives the manager's pod and its store, and pays for no recorded slice again", func(ctx SpecContext) {
		p := newProject(ctx, fakemodel.Rule{When: "Shelf1Row", Hold: "second"})
		p.Configure(ctx, scenario.SmallSlices)
		r := p.Review(ctx, scenario.WideChange(2))
		p.AwaitCalls(ctx, 2)
		r.Await(ctx, scenario.OneSliceDone())

		Expect(cluster.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(harness.ManagerNamespace), harness.ManagerLabels)).To(Succeed())
		By("waiting for the next manager to ask again for the reply that was in flight")
		p.AwaitCalls(ctx, 3)
		p.Model.Release("second")

		r.Await(ctx, scenario.MergeReady())
		Expect(r.Status.Coverage).To(Equal(&v1alpha1.Coverage{Files: 2, Reviewed: 2}))
		Expect(p.Model.Requests()[2:]).To(ConsistOf(HaveField("Files", ConsistOf("shelf1/rows.go"))))
	})
})
