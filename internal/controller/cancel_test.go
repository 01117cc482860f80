package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A cancelled run", func() {
	It("deletes its running Job, and takes no result that comes late", func(ctx SpecContext) {
		p := newProject(ctx, fakemodel.Rule{When: "func Empty", Report: &fakemodel.Finding{Title: "Say what it does", Severity: "Nitpick"}})
		p.Configure(ctx)
		r := held(ctx, p, scenario.CleanChange)
		before := records(ctx, r)

		Expect(r.Edit(ctx, func(run *v1alpha1.ReviewRun) { run.Spec.Cancel = true })).To(Succeed())
		r.Await(ctx, And(scenario.In(v1alpha1.PhaseCancelled, "Cancelled"), scenario.TasksAre("Succeeded", "Cancelled")))
		Expect(r.Jobs(ctx, "review")).To(BeEmpty())

		p.Model.Release("reviews")
		Eventually(ctx, kubelet.atWork).WithArguments(p.Namespace).Should(BeFalse())
		Expect(records(ctx, r)).To(Equal(before))
		Expect(r.Findings(ctx)).To(BeEmpty())
		Expect(r.Refresh(ctx)).To(And(HaveField("Phase", v1alpha1.PhaseCancelled), HaveField("Verdict", "")))
	})
})
