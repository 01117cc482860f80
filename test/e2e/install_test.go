//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("The chart", func() {
	It("gives each role its rights and no more", func(ctx SpecContext) {
		p := newProject(ctx)
		viewing := []string{"list reviewruns", "list reviewfindings"}
		editing := slices.Concat(viewing, []string{"patch reviewruns", "patch reviewfindings", "create reviewruns", "create reviewprofiles"})
		approving := slices.Concat(viewing, []string{"patch reviewruns", "patch reviewfindings", "approve reviewruns"})
		actions := slices.Concat(editing, []string{
			"approve reviewruns", "create reviewfindings", "delete reviewfindings", "patch reviewruns/status", "update reviewfindings/status",
		})

		for role, rights := range map[string][]string{
			"assay-viewer": viewing, "view": viewing, "assay-editor": editing, "edit": editing, "admin": editing, "assay-approver": approving,
		} {
			user := "has-" + role
			p.User(ctx, user, role)
			refused := func(action string) bool { return !p.May(ctx, user, action) }
			Expect(slices.DeleteFunc(slices.Clone(actions), refused)).To(ConsistOf(rights), role)
		}
		Expect(p.May(ctx, "system:serviceaccount:"+harness.ManagerNamespace+":assay-manager", "approve reviewruns")).To(BeFalse())
	})

	It("accepts the samples", func(ctx SpecContext) {
		Expect(harness.Run(ctx, "kubectl", "apply", "--dry-run=server", "--kustomize", filepath.Join(cluster.Root, "config", "samples"))).
			To(ContainSubstring("reviewrun.assay.dev/shop-42 created"))
	})

	It("keeps reviews when uninstalled, and takes them up again with a standby and an arbitrary UID", func(ctx SpecContext) {
		p := newProject(ctx, scenario.ReportBug)
		p.Configure(ctx)
		waiting := p.Review(ctx, scenario.BuggyChange)
		waiting.Await(ctx, scenario.OpenGate("verdict"))
		DeferCleanup(func(ctx SpecContext) { Expect(cluster.Install(ctx)).To(Succeed()) })

		Expect(cluster.Uninstall(ctx)).To(Succeed())
		Expect(waiting.Findings(ctx)).To(HaveLen(1))
		Expect(cluster.Install(ctx, "replicas=2", "podSecurityContext.runAsUser=1000680000")).To(Succeed())

		Expect(scenario.Dismiss(ctx, p.User(ctx, "approver", "assay-approver"), waiting.Findings(ctx)[0], "approver")).To(Succeed())
		waiting.Await(ctx, scenario.MergeReady())
		p.Review(ctx, scenario.CleanChange).Await(ctx, scenario.MergeReady())
	})
})
