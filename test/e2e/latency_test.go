//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/test/e2e/harness"
)

var _ = Describe("Four slices with an instant model", func() {
	// The times are only reported: they depend on the machine.
	It("go from apply to verdict", Label("latency"), func(ctx SpecContext) {
		p := newProject(ctx)
		p.configure(ctx, smallSlices)
		var times []time.Duration
		for range 5 {
			spec := byURL(propose(ctx, harness.Public, wideChange(4)))

			start := time.Now()
			r := p.apply(ctx, spec)
			r.await(ctx, mergeReady())
			times = append(times, time.Since(start).Round(100*time.Millisecond))

			Expect(r.Status.Change.Slices).To(BeEquivalentTo(4))
			Expect(r.Status.Usage.Calls).To(BeEquivalentTo(4))
			Eventually(ctx, r.runningPods).Should(BeEmpty())
		}
		AddReportEntry("Apply to verdict", times)
	})
})
