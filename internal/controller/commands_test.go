package controller_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

func failOnNeedsHuman(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Verdict = "Fail" }

var _ = Describe("A pull request", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) { p = newProject(ctx) })

	buggy := func(ctx SpecContext, status string, edits ...func(*v1alpha1.ReviewProfileSpec)) *scenario.Pull {
		GinkgoHelper()
		p.Model.Add(scenario.ReportBug)
		p.Configure(ctx, edits...)
		pull := p.Follow(ctx, gitea, manager.server.URL)
		pull.Open(ctx, scenario.BuggyChange)
		pull.AwaitStatus(ctx, status)
		return pull
	}

	It("is commented on, and quiet on the next push", func(ctx SpecContext) {
		p.Configure(ctx)
		scenario.Converse(ctx, p, p.Follow(ctx, gitea, manager.server.URL))
	})

	It("takes a maintainer's own approval, across a restart", func(ctx SpecContext) {
		pull := buggy(ctx, "pending: Needs a human")
		manager.restart()
		Expect(pull.As(harness.Outsider).Say(ctx, pull.Number, "/assay approve")).To(Succeed())
		Expect(pull.As(harness.Outsider).Approve(ctx, pull.Number)).To(Succeed())
		Expect(pull.Command(ctx, harness.Author, "/Assay\tfrobnicate")).To(HavePrefix("The commands are"))
		Expect(pull.Status(ctx)).To(HavePrefix("pending"))

		Expect(pull.As(harness.Maintainer).Approve(ctx, pull.Number)).To(Succeed())
		pull.Run(ctx).Await(ctx, HaveField("Decisions", ConsistOf(HaveField("By", "forge:maintainer"))))
		pull.AwaitStatus(ctx, "success")
		Expect(pull.Said(ctx, "reply")).To(HaveLen(1))
	})

	It("is annotated, explained and rejected by comment", func(ctx SpecContext) {
		pull := buggy(ctx, "pending: Needs a human")
		id := pull.ID(ctx, "The loop reads")
		Expect(pull.Command(ctx, harness.Author, "/assay context "+id+" Callers pass a spare item.")).To(Equal("Noted."))
		Eventually(ctx, pull.Said).WithArguments("finding").Should(ConsistOf(ContainSubstring("Callers pass a spare item.")))
		Expect(pull.Command(ctx, harness.Author, "/assay explain "+id+" why?")).To(Equal("A scripted explanation."))
		Expect(pull.Command(ctx, harness.Maintainer, "/assay reject")).To(Equal("Rejected."))
		pull.AwaitStatus(ctx, "failure: Rejected by maintainer")
	})

	It("gets a successor, at no cost, for a command on a finished run", func(ctx SpecContext) {
		pull := buggy(ctx, "failure: Needs a human", failOnNeedsHuman)
		calls := len(p.Model.Requests())
		Expect(pull.Command(ctx, harness.Maintainer, "/assay approve")).To(Equal("Approved."))
		pull.AwaitStatus(ctx, "success: Approved by maintainer")
		Expect(p.Runs(ctx)).To(ConsistOf(HaveField("Spec.Trigger.Event", "PullRequest"), HaveField("Spec.Trigger.By", "forge:maintainer")))
		Expect(p.Model.Requests()).To(HaveLen(calls))
	})

	It("counts triage of a finished run from the next", func(ctx SpecContext) {
		pull := buggy(ctx, "failure: Needs a human", failOnNeedsHuman)
		first := pull.Run(ctx)
		first.Await(ctx, HaveField("Phase", v1alpha1.PhaseFailed))
		Expect(scenario.Dismiss(ctx, p.User(ctx, "approver", "assay-approver"), first.Findings(ctx)[0], "approver")).To(Succeed())
		Eventually(ctx, first.Findings).Should(ConsistOf(HaveField("Status.State", "Dismissed")))
		Expect(pull.Command(ctx, harness.Author, "/assay review")).To(Equal("Reviewing."))
		pull.AwaitStatus(ctx, "success: Merge ready")
	})

	It("is not reviewed while paused, and its last push is reviewed after", func(ctx SpecContext) {
		pull := buggy(ctx, "pending: Needs a human")
		first := pull.Run(ctx)
		Expect(pull.Command(ctx, harness.Author, "/assay pause")).To(HavePrefix("Pushes start no review"))
		pull.Push(ctx, scenario.CleanChange)
		first.Await(ctx, HaveField("Phase", v1alpha1.PhaseCancelled))
		Expect(pull.Command(ctx, harness.Maintainer, "/assay approve")).To(ContainSubstring("latest push"))
		Expect(p.Runs(ctx)).To(HaveLen(1))
		pull.Command(ctx, harness.Author, "/assay resume")
		pull.AwaitStatus(ctx, "pending: Needs a human")
	})

	It("keeps its findings in until the publish gate is approved", func(ctx SpecContext) {
		pull := buggy(ctx, "pending: Findings are waiting", func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Publish = true })
		Expect(pull.Command(ctx, harness.Maintainer, "/assay explain what did you find?")).To(ContainSubstring("no review to ask about"))
		Expect(slices.Concat(pull.Said(ctx, "finding"), pull.Said(ctx, "summary"))).NotTo(ContainElement(ContainSubstring("The loop reads")))
		pull.Command(ctx, harness.Maintainer, "/assay approve")
		pull.AwaitStatus(ctx, "pending: Needs a human")
		Expect(pull.Said(ctx, "finding")).To(HaveLen(1))
	})

	It("from a stranger's fork spends nothing until a maintainer approves", func(ctx SpecContext) {
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, manager.server.URL)
		fork := scenario.Must(pull.As(harness.Outsider).Fork(ctx))
		pull.Head = scenario.Must(fork.Commit(ctx, "main", "idea", "An idea", scenario.CleanChange))
		pull.Number = scenario.Must(pull.As(harness.Outsider).OpenPullRequest(ctx, harness.Outsider+":idea", "An idea"))
		pull.AwaitStatus(ctx, "pending: Waiting for approval to review")
		Expect(pull.Command(ctx, harness.Outsider, "/assay approve")).To(ContainSubstring("takes a maintainer"))
		Expect(p.Model.Requests()).To(BeEmpty())
		pull.Command(ctx, harness.Maintainer, "/assay approve")
		pull.AwaitStatus(ctx, "success: Merge ready")
	})
})
