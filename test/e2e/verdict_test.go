//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A verdict", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, scenario.ReportBug, scenario.ReportFalseAlarm, scenario.RefuteFalseAlarm)
		p.Configure(ctx)
	})

	It("is MergeReady for a clean change, after one call to the model", func(ctx SpecContext) {
		r := p.Review(ctx, scenario.CleanChange)

		r.Await(ctx, scenario.MergeReady())
		Expect(r.Status.Verdict).To(Equal("MergeReady"))
		Expect(r.Status.Coverage).To(Equal(&v1alpha1.Coverage{Files: 1, Reviewed: 1}))
		Expect(meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionReady)).To(BeTrue())
		Expect(r.Findings(ctx)).To(BeEmpty())
		Expect(p.Model.Requests()).To(ConsistOf(HaveField("Files", ConsistOf("cart/empty.go"))))
		Expect(r.Status.Usage.Calls).To(BeEquivalentTo(1))
	})

	It("is Blocked for a file that no longer parses, with no call to the model", func(ctx SpecContext) {
		r := p.Review(ctx, harness.Files{"cart/cart.go": "package cart\n\nfunc Count(items []int) int {\n\treturn len(items\n}\n"})

		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "Blocked"))
		Expect(meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionStalled)).To(BeTrue())
		Expect(r.Findings(ctx)).To(ConsistOf(And(
			HaveField("Spec.Source", "syntax"), HaveField("Spec.Path", "cart/cart.go"), HaveField("Spec.Blocking", true),
		)))
		Expect(p.Model.Requests()).To(BeEmpty())
	})

	It("is NeedsHuman for a verified finding, which quotes the code", func(ctx SpecContext) {
		r := p.Review(ctx, scenario.BuggyChange)

		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(r.Status.Verdict).To(Equal("NeedsHuman"))
		Expect(r.Status.Attention).To(ConsistOf(ContainSubstring(scenario.ReportBug.Report.Title)))
		Eventually(ctx, r.Findings).Should(ConsistOf(And(
			HaveField("Spec.Path", "cart/sum.go"), HaveField("Spec.StartLine", int32(4)),
			HaveField("Spec.Quote", ContainSubstring(scenario.ReportBug.When)),
			HaveField("Status.State", "Open"), HaveField("Status.Verification", HaveValue(HaveField("Outcome", "Verified"))),
		)))
		Expect(p.Model.Requests()).To(HaveExactElements(HaveField("Task", fakemodel.Review), HaveField("Task", fakemodel.Verify)))
	})

	It("is MergeReady when the only finding is refuted, which is kept with its proof", func(ctx SpecContext) {
		r := p.Review(ctx, scenario.GuardedChange)

		r.Await(ctx, scenario.MergeReady())
		Expect(r.Status.Findings).To(Equal(&v1alpha1.FindingCounts{Total: 1, Refuted: 1}))
		Eventually(ctx, r.Findings).Should(ConsistOf(And(
			HaveField("Status.State", "Refuted"),
			HaveField("Status.Verification", HaveValue(HaveField("Quote", ContainSubstring(scenario.RefuteFalseAlarm.Verdict.Quote)))),
		)))
	})

	It("changes when an approver dismisses the finding, which an editor may not", func(ctx SpecContext) {
		editor, approver := p.User(ctx, "editor", "assay-editor"), p.User(ctx, "approver", "assay-approver")
		r := p.Review(ctx, scenario.BuggyChange)
		r.Await(ctx, scenario.OpenGate("verdict"))
		finding := r.Findings(ctx)[0]

		Expect(scenario.Dismiss(ctx, editor, finding, "editor")).To(scenario.BeForbidden("needs the verb approve"))
		Expect(scenario.Dismiss(ctx, approver, finding, "editor")).To(scenario.BeForbidden("must be your user name"))
		Expect(scenario.Dismiss(ctx, approver, finding, "approver")).To(Succeed())

		r.Await(ctx, scenario.MergeReady())
		Expect(r.Status.Findings).To(Equal(&v1alpha1.FindingCounts{Total: 1, Dismissed: 1}))
	})
})
