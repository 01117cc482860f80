package controller_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

func setSuspend(ctx SpecContext, r *scenario.Run, suspend bool) {
	GinkgoHelper()
	r.Refresh(ctx)
	Expect(r.Edit(ctx, func(run *v1alpha1.ReviewRun) { run.Spec.Suspend = suspend })).To(Succeed())
}

var _ = Describe("A suspended run", func() {
	It("does not start until it is resumed", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		spec := p.Propose(ctx, scenario.CleanChange)
		spec.Suspend = true
		r := p.Apply(ctx, spec)

		r.Await(ctx, scenario.In(v1alpha1.PhasePending, "Suspended"))
		Expect(r.Jobs(ctx, "prepare")).To(BeEmpty())

		setSuspend(ctx, r, false)
		r.Await(ctx, scenario.MergeReady())
	})

	It("keeps the result in flight, starts no more, and does not count the time", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, scenario.SmallSlices, scenario.OneAtATime)
		r := held(ctx, p, scenario.WideChange(2))

		setSuspend(ctx, r, true)
		r.Await(ctx, HaveField("Reason", "Suspended"))
		manager.skip(ctx, 24*time.Hour, r)
		p.Model.Release("reviews")
		r.Await(ctx, scenario.TasksAre("Succeeded", "Succeeded", "Pending"))
		Expect(r.Jobs(ctx, "review")).To(HaveLen(1))

		setSuspend(ctx, r, false)
		r.Await(ctx, scenario.MergeReady())
	})
})
