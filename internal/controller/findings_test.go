package controller_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A run's findings", func() {
	It("come back when deleted, and the verdict stands", func(ctx SpecContext) {
		_, r := awaitingVerdict(ctx)
		finding := r.Findings(ctx)[0]

		Expect(cluster.Delete(ctx, &finding)).To(Succeed())

		Eventually(ctx, r.Findings).Should(ConsistOf(And(
			HaveField("Spec", finding.Spec), HaveField("UID", Not(Equal(finding.UID))), HaveField("Status.State", "Open"),
		)))
		Expect(r.Refresh(ctx)).To(And(scenario.OpenGate("verdict"), HaveField("Verdict", "NeedsHuman")))
	})

	It("are objects up to the cap, and counted beyond it", func(ctx SpecContext) {
		const total = v1alpha1.MaxFindingObjects + 3
		p := newProject(ctx)
		p.Configure(ctx)
		broken := harness.Files{}
		for i := range total {
			broken[fmt.Sprintf("cart/file%d.go", i)] = "package cart\n\nfunc {\n"
		}

		r := p.Review(ctx, broken)

		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "Blocked"))
		Expect(r.Status.Findings).To(HaveValue(And(HaveField("Open", int32(total)), HaveField("Omitted", int32(3)))))
		Expect(len(r.Findings(ctx))).To(Equal(v1alpha1.MaxFindingObjects)) // HaveLen would print them all
	})
})
