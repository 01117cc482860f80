//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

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
	})
})
