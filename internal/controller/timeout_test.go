package controller_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("Time running out", func() {
	It("on a run stops its Jobs, and what was not read needs a human", func(ctx SpecContext) {
		p := newProject(ctx, fakemodel.Rule{When: "Shelf1Row", Hold: "never"})
		p.Configure(ctx, scenario.SmallSlices)
		r := p.Review(ctx, scenario.WideChange(2))
		r.Await(ctx, scenario.OneSliceDone())

		manager.skip(ctx, time.Hour, r)

		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(r.Status.Coverage.Reviewed).To(BeEquivalentTo(1))
		Expect(r.Status.Coverage.NotReviewed).To(ConsistOf(And(HaveField("Path", "shelf1/rows.go"), HaveField("Reason", ContainSubstring("spec.timeout")))))
		Eventually(ctx, r.Jobs).WithArguments("review").Should(HaveLen(1))
	})

	It("on a gate fails the run, and the wait is not held against the run's own timeout", func(ctx SpecContext) {
		_, r := awaitingVerdict(ctx, func(spec *v1alpha1.ReviewProfileSpec) {
			spec.Gates.Timeout = &metav1.Duration{Duration: 72 * time.Hour}
		})

		manager.skip(ctx, 71*time.Hour, r)
		Consistently(ctx, r.Refresh).Should(scenario.OpenGate("verdict"))

		manager.skip(ctx, time.Hour, r)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "ApprovalTimedOut"))
		Expect(r.Status.Verdict).To(Equal("NeedsHuman"))
	})

	It("on a missing Secret fails a run that named it at once", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Models[0].SecretRef.Name = "absent" })
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.In(v1alpha1.PhasePending, "SecretNotFound"))

		manager.skip(ctx, gracePeriod, r)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "SecretNotFound"))
	})

	It("on a missing image fails a run that named it at once", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		kubelet.stuck.Store(p.Namespace, "ImagePullBackOff")
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.In(v1alpha1.PhasePreparing, "ImageUnavailable"))

		manager.skip(ctx, gracePeriod, r)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "ImageUnavailable"))
		Expect(r.Message()).To(ContainSubstring("localhost/assay:test"))
	})
})
