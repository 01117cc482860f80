//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

var _ = Describe("A gate", func() {
	const approve, reject = v1alpha1.ApprovePrefix, v1alpha1.RejectPrefix
	var (
		p        *project
		approver client.Client
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, reportBug)
		approver = p.user(ctx, "approver", "assay-approver")
	})

	Context("on the verdict", func() {
		var r *run
		BeforeEach(func(ctx SpecContext) {
			p.configure(ctx)
			r = p.review(ctx, buggyChange)
			r.await(ctx, openGate("verdict"))
		})

		It("passes the run when approved, and records by whom", func(ctx SpecContext) {
			Expect(r.annotate(ctx, approver, approve+"verdict", "approver")).To(Succeed())

			r.await(ctx, end(v1alpha1.PhaseSucceeded, "Approved"))
			Expect(r.Status.Verdict).To(Equal("NeedsHuman"))
			Expect(r.Status.Decisions).To(ConsistOf(And(HaveField("Gate", "verdict"), HaveField("Decision", "Approved"), HaveField("By", "approver"))))
		})

		It("fails the run when rejected", func(ctx SpecContext) {
			Expect(r.annotate(ctx, approver, reject+"verdict", "approver")).To(Succeed())

			r.await(ctx, end(v1alpha1.PhaseFailed, "Rejected"))
			Expect(r.message()).To(ContainSubstring("approver"))
		})

		It("refuses an approval without the verb, in another's name, or of a gate that is not open", func(ctx SpecContext) {
			editor := p.user(ctx, "editor", "assay-editor")

			Expect(r.annotate(ctx, editor, approve+"verdict", "editor")).To(beForbidden("needs the verb approve"))
			Expect(r.annotate(ctx, approver, approve+"verdict", "editor")).To(beForbidden("must be your user name, approver"))
			Expect(r.annotate(ctx, approver, approve+"spend", "approver")).To(beForbidden("that gate is not open"))
			Consistently(ctx, r.refresh).Should(And(openGate("verdict"), HaveField("Decisions", BeEmpty())))
		})
	})

	It("on spending keeps the change from the model until it is approved", func(ctx SpecContext) {
		p.configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Spend.AboveTokens = 1 })
		r := p.review(ctx, cleanChange)

		r.await(ctx, openGate("spend"))
		Expect(r.Status.Budget.Estimate).To(BeNumerically(">", 1))
		Expect(r.Status.Evidence).NotTo(BeEmpty())
		Consistently(ctx, p.model.Requests).Should(BeEmpty())

		Expect(r.annotate(ctx, approver, approve+"spend", "approver")).To(Succeed())
		r.await(ctx, mergeReady())
	})

	It("on publishing shows the findings, and does not stand in for the one on the verdict", func(ctx SpecContext) {
		p.configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Publish = true })
		r := p.review(ctx, buggyChange)

		r.await(ctx, openGate("publish"))
		Expect(r.findings(ctx)).To(HaveLen(1))

		Expect(r.annotate(ctx, approver, approve+"publish", "approver")).To(Succeed())
		r.await(ctx, openGate("verdict"))
	})
})
