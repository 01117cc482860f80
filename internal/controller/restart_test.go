package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A manager that restarts", func() {
	It("prepares lost evidence again, and repeats no recorded task whose Job is gone", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, scenario.SmallSlices, scenario.OneAtATime)
		r := held(ctx, p, scenario.WideChange(2))
		setSuspend(ctx, r, true)
		r.Await(ctx, HaveField("Reason", "Suspended"))
		p.Model.Release("reviews")
		r.Await(ctx, scenario.OneSliceDone())

		manager.stop()
		Expect(cluster.DeleteAllOf(ctx, &batchv1.Job{}, client.InNamespace(p.Namespace), client.PropagationPolicy(metav1.DeletePropagationBackground))).To(Succeed())
		manager.start()
		setSuspend(ctx, r, false)

		r.Await(ctx, scenario.MergeReady())
		Expect(r.Jobs(ctx, "prepare")).To(ConsistOf(HaveField("Name", HaveSuffix("restore"))))
		Expect(r.Jobs(ctx, "review")).To(HaveLen(1))
		Expect(p.Model.Requests()).To(HaveLen(2))
		Expect(r.Status.Usage.Calls).To(BeEquivalentTo(2))
	})

	It("counts a call in flight as spent", func(ctx SpecContext) {
		const budget = 10_000
		p := newProject(ctx)
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) {
			spec.Budget.TokensPerRun, spec.Models[0].MaxOutputTokens = budget, budget
		})
		r := held(ctx, p, scenario.CleanChange)
		Expect(r.Status.Budget.Debited).To(BeEquivalentTo(budget))

		manager.restart()

		r.Await(ctx, HaveField("Tasks", ContainElement(HaveField("Message", ContainSubstring("budget is spent")))))
		Expect(r.Status.Verdict).NotTo(Equal("MergeReady"))
		Expect(r.Status.Budget.Debited).To(BeEquivalentTo(budget))
		Expect(p.Model.Requests()).To(HaveLen(1))
	})
})
