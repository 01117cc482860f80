package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A run past the limit on active runs", func() {
	It("creates nothing, even after a restart, until a place is free", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		var active []*scenario.Run
		for range maxActiveRuns {
			active = append(active, held(ctx, p, scenario.WideChange(1)))
		}
		queued := p.Review(ctx, scenario.CleanChange)
		queued.Await(ctx, scenario.In(v1alpha1.PhasePending, "Queued"))

		manager.restart()
		p.AwaitCalls(ctx, 2*maxActiveRuns)
		Expect(queued.Refresh(ctx)).To(scenario.In(v1alpha1.PhasePending, "Queued"))
		Expect(queued.Jobs(ctx, "prepare")).To(BeEmpty())
		Expect(records(ctx, queued)).To(BeEmpty())

		Expect(cluster.Delete(ctx, active[0].ReviewRun)).To(Succeed())
		queued.Await(ctx, HaveField("Phase", v1alpha1.PhaseReviewing))
	})
})
