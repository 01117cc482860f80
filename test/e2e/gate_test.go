//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A gate", func() {
	const approve, reject = v1alpha1.ApprovePrefix, v1alpha1.RejectPrefix
	var (
		p        *scenario.Project
		approver client.Client
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, scenario.ReportBug)
		approver = p.User(ctx, "approver", "assay-approver")
	})

	Context("on the verdict", func() {
		var r *scenario.Run
		BeforeEach(func(ctx SpecContext) {
			p.Configure(ctx)
			r = p.Review(ctx, scenario.BuggyChange)
			r.Await(ctx, scenario.OpenGate("verdict"))
		})

		It("passes the run when approved, and records by whom", func(ctx SpecContext) {
			Expect(r.Annotate(ctx, approver, approve+"verdict", "approver")).To(Succeed())

			r.Await(ctx, scenario.In(v1alpha1.PhaseSucceeded, "Approved"))
			Expect(r.Status.Verdict).To(Equal("NeedsHuman"))
			Expect(r.Status.Decisions).To(ConsistOf(And(HaveField("Gate", "verdict"), HaveField("Decision", "Approved"), HaveField("By", "approver"))))
		})

		It("fails the run when rejected", func(ctx SpecContext) {
			Expect(r.Annotate(ctx, approver, reject+"verdict", "approver")).To(Succeed())

			r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "Rejected"))
			Expect(r.Message()).To(ContainSubstring("approver"))
		})

		It("refuses an approval without the verb, in another's name, or of a gate that is not open", func(ctx SpecContext) {
			editor := p.User(ctx, "editor", "assay-editor")

			Expect(r.Annotate(ctx, editor, approve+"verdict", "editor")).To(scenario.BeForbidden("needs the verb approve"))
			Expect(r.Annotate(ctx, approver, approve+"verdict", "editor")).To(scenario.BeForbidden("must be your user name, approver"))
			Expect(r.Annotate(ctx, approver, approve+"spend", "approver")).To(scenario.BeForbidden("that gate is not open"))
			Consistently(ctx, r.Refresh).Should(And(scenario.OpenGate("verdict"), HaveField("Decisions", BeEmpty())))
		})
	})

	It("on spending keeps the change from the model until it is approved", func(ctx SpecContext) {
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Spend.AboveTokens = 1 })
		r := p.Review(ctx, scenario.CleanChange)

		r.Await(ctx, scenario.OpenGate("spend"))
		Expect(r.Status.Budget.Estimate).To(BeNumerically(">", 1))
		Expect(r.Status.Evidence).NotTo(BeEmpty())
		Consistently(ctx, p.Model.Requests).Should(BeEmpty())

		Expect(r.Annotate(ctx, approver, approve+"spend", "approver")).To(Succeed())
		r.Await(ctx, scenario.MergeReady())
	})

	It("on publishing shows the findings, and does not stand in for the one on the verdict", func(ctx SpecContext) {
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Publish = true })
		r := p.Review(ctx, scenario.BuggyChange)

		r.Await(ctx, scenario.OpenGate("publish"))
		Expect(r.Findings(ctx)).To(HaveLen(1))

		Expect(r.Annotate(ctx, approver, approve+"publish", "approver")).To(Succeed())
		r.Await(ctx, scenario.OpenGate("verdict"))
	})
})
