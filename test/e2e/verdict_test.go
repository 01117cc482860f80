//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
)

var _ = Describe("A verdict", func() {
	var p *project
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, reportBug, reportFalseAlarm, refuteFalseAlarm)
		p.configure(ctx)
	})

	It("is MergeReady for a clean change, after one call to the model", func(ctx SpecContext) {
		r := p.review(ctx, cleanChange)

		r.await(ctx, mergeReady())
		Expect(r.Status.Verdict).To(Equal("MergeReady"))
		Expect(r.Status.Coverage).To(Equal(&v1alpha1.Coverage{Files: 1, Reviewed: 1}))
		Expect(meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionReady)).To(BeTrue())
		Expect(r.findings(ctx)).To(BeEmpty())
		Expect(p.model.Requests()).To(ConsistOf(HaveField("Files", ConsistOf("cart/empty.go"))))
		Expect(r.Status.Usage.Calls).To(BeEquivalentTo(1))
	})

	It("is Blocked for a file that no longer parses, with no call to the model", func(ctx SpecContext) {
		r := p.review(ctx, harness.Files{"cart/cart.go": "package cart\n\nfunc Count(items []int) int {\n\treturn len(items\n}\n"})

		r.await(ctx, end(v1alpha1.PhaseFailed, "Blocked"))
		Expect(meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionStalled)).To(BeTrue())
		Expect(r.findings(ctx)).To(ConsistOf(And(
			HaveField("Spec.Source", "syntax"), HaveField("Spec.Path", "cart/cart.go"), HaveField("Spec.Blocking", true),
		)))
		Expect(p.model.Requests()).To(BeEmpty())
	})

	It("is NeedsHuman for a verified finding, which quotes the code", func(ctx SpecContext) {
		r := p.review(ctx, buggyChange)

		r.await(ctx, openGate("verdict"))
		Expect(r.Status.Verdict).To(Equal("NeedsHuman"))
		Expect(r.Status.Attention).To(ConsistOf(ContainSubstring(reportBug.Report.Title)))
		Eventually(ctx, r.findings).Should(ConsistOf(And(
			HaveField("Spec.Path", "cart/sum.go"), HaveField("Spec.StartLine", int32(4)),
			HaveField("Spec.Quote", ContainSubstring(reportBug.When)),
			HaveField("Status.State", "Open"), HaveField("Status.Verification", HaveValue(HaveField("Outcome", "Verified"))),
		)))
		Expect(p.model.Requests()).To(HaveExactElements(HaveField("Task", fakemodel.Review), HaveField("Task", fakemodel.Verify)))
	})

	It("is MergeReady when the only finding is refuted, which is kept with its proof", func(ctx SpecContext) {
		r := p.review(ctx, guardedChange)

		r.await(ctx, mergeReady())
		Expect(r.Status.Findings).To(Equal(&v1alpha1.FindingCounts{Total: 1, Refuted: 1}))
		Eventually(ctx, r.findings).Should(ConsistOf(And(
			HaveField("Status.State", "Refuted"),
			HaveField("Status.Verification", HaveValue(HaveField("Quote", ContainSubstring(refuteFalseAlarm.Verdict.Quote)))),
		)))
	})

	It("changes when an approver dismisses the finding, which an editor may not", func(ctx SpecContext) {
		editor, approver := p.user(ctx, "editor", "assay-editor"), p.user(ctx, "approver", "assay-approver")
		r := p.review(ctx, buggyChange)
		r.await(ctx, openGate("verdict"))
		finding := r.findings(ctx)[0]

		Expect(dismiss(ctx, editor, finding, "editor")).To(beForbidden("needs the verb approve"))
		Expect(dismiss(ctx, approver, finding, "editor")).To(beForbidden("must be your user name"))
		Expect(dismiss(ctx, approver, finding, "approver")).To(Succeed())

		r.await(ctx, mergeReady())
		Expect(r.Status.Findings).To(Equal(&v1alpha1.FindingCounts{Total: 1, Dismissed: 1}))
	})
})
