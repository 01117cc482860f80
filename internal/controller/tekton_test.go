package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/tekton"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A Tekton CustomRun", func() {
	type object = map[string]any
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, scenario.ReportBug)
		p.Configure(ctx)
	})

	start := func(ctx SpecContext, change harness.Files, timeout string, more ...any) *unstructured.Unstructured {
		spec := p.Propose(ctx, change)
		step := &unstructured.Unstructured{Object: object{"spec": object{
			"customRef": object{"apiVersion": "assay.dev/v1alpha1", "kind": "ReviewRun"}, "timeout": timeout,
			"params": append(more, object{"name": "url", "value": spec.URL}, object{"name": "base", "value": spec.Base}, object{"name": "head", "value": spec.Head}),
		}}}
		step.SetGroupVersionKind(tekton.Kind)
		step.SetNamespace(p.Namespace)
		step.SetName(scenario.RandomName())
		step.SetAnnotations(map[string]string{v1alpha1.ApprovePrefix + "verdict": "assay-manager"})
		Expect(cluster.Create(ctx, step)).To(Succeed())
		return step
	}
	await := func(ctx SpecContext, step *unstructured.Unstructured, status, reason string) {
		GinkgoHelper()
		Eventually(ctx, func() (any, error) {
			err := cluster.Get(ctx, client.ObjectKeyFromObject(step), step)
			return step.Object["status"], err
		}).Should(And(Not(BeNil()), HaveKeyWithValue("conditions", ConsistOf(And(HaveKeyWithValue("status", status), HaveKeyWithValue("reason", reason))))))
	}

	It("gives the verdict and the counts as results, on failure too", func(ctx SpecContext) {
		await(ctx, start(ctx, scenario.CleanChange, "0s"), "True", "MergeReady")
		blocked := start(ctx, harness.Files{"a.json": "{"}, "1h")
		await(ctx, blocked, "False", "Blocked")
		Expect(blocked.Object["status"]).To(HaveKeyWithValue("results", ContainElements(object{"name": "verdict", "value": "Blocked"}, object{"name": "open", "value": "1"})))
		await(ctx, start(ctx, harness.Files{"a.json": "{"}, "1h", object{"name": "advisory", "value": "true"}), "True", "Blocked")
		await(ctx, start(ctx, scenario.CleanChange, "1h", object{"name": "image", "value": "x"}), "False", "InvalidRun")
	})

	It("waits at a gate, and cancels its run when it is cancelled or times out", func(ctx SpecContext) {
		step := start(ctx, scenario.BuggyChange, "1h")
		await(ctx, step, "Unknown", "VerdictGateOpen")
		Expect(cluster.Patch(ctx, step, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"status":"RunCancelled"}}`)))).To(Succeed())
		await(ctx, step, "False", "CustomRunCancelled")
		await(ctx, start(ctx, scenario.BuggyChange, "1s"), "False", "CustomRunTimedOut")
		Eventually(ctx, p.Runs).Should(HaveEach(And(HaveField("Status.Phase", v1alpha1.PhaseCancelled), HaveField("Annotations", BeEmpty()))))
	})
})
