package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

const (
	approveVerdict = v1alpha1.ApprovePrefix + "verdict"
	rejectVerdict  = v1alpha1.RejectPrefix + "verdict"
)

// awaitingVerdict returns a run with one verified finding.
func awaitingVerdict(ctx SpecContext, edits ...func(*v1alpha1.ReviewProfileSpec)) (*scenario.Project, *scenario.Run) {
	GinkgoHelper()
	p := newProject(ctx, scenario.ReportBug)
	p.Configure(ctx, edits...)
	r := p.Review(ctx, scenario.BuggyChange)
	r.Await(ctx, scenario.OpenGate("verdict"))
	return p, r
}

var _ = Describe("The admission policies", func() {
	var (
		p                *scenario.Project
		r                *scenario.Run
		editor, approver client.Client
	)
	BeforeEach(func(ctx SpecContext) {
		p, r = awaitingVerdict(ctx)
		editor, approver = p.User(ctx, "editor", "assay-editor"), p.User(ctx, "approver", "assay-approver")
	})

	It("take a decision only from an approver, in their own name, on the open gate", func(ctx SpecContext) {
		Expect(r.Annotate(ctx, editor, approveVerdict, "editor")).To(scenario.BeForbidden("needs the verb approve"))
		Expect(r.Annotate(ctx, editor, rejectVerdict, "editor")).To(scenario.BeForbidden("needs the verb approve"))
		Expect(r.Annotate(ctx, approver, approveVerdict, "editor")).To(scenario.BeForbidden("must be your user name"))
		Expect(r.Annotate(ctx, approver, v1alpha1.ApprovePrefix+"spend", "approver")).To(scenario.BeForbidden("the open one is verdict"))

		Expect(r.Annotate(ctx, approver, approveVerdict, "approver")).To(Succeed())
		r.Await(ctx, scenario.In(v1alpha1.PhaseSucceeded, "Approved"))
		Expect(r.Message()).To(HaveSuffix("by approver"))
	})

	It("take triage of a decisive finding only from an approver, in their own name", func(ctx SpecContext) {
		finding := r.Findings(ctx)[0]
		Expect(scenario.Dismiss(ctx, editor, finding, "editor")).To(scenario.BeForbidden("needs the verb approve"))
		Expect(scenario.Dismiss(ctx, approver, finding, "editor")).To(scenario.BeForbidden("must be your user name"))

		Expect(scenario.Dismiss(ctx, approver, finding, "approver")).To(Succeed())
		r.Await(ctx, scenario.MergeReady())
	})

	It("let nobody else label an object as a run's", func(ctx SpecContext) {
		Expect(cluster.Create(ctx, &rbacv1.ClusterRole{
			ObjectMeta: metav1.ObjectMeta{Name: p.Namespace},
			Rules:      []rbacv1.PolicyRule{{APIGroups: []string{"", "assay.dev"}, Resources: []string{"configmaps", "reviewruns"}, Verbs: []string{"get", "create", "patch"}}},
		})).To(Succeed())
		author := p.User(ctx, "author", p.Namespace)
		record := &corev1.ConfigMap{ObjectMeta: p.Meta("record")}
		labelled := record.DeepCopy()
		labelled.Labels = map[string]string{v1alpha1.LabelRunUID: string(r.UID)}

		Expect(author.Create(ctx, labelled.DeepCopy())).To(scenario.BeForbidden("only Assay may set the label"))
		Expect(author.Create(ctx, record.DeepCopy())).To(Succeed())
		Expect(author.Patch(ctx, labelled, client.MergeFrom(record))).To(scenario.BeForbidden("only Assay may set the label"))
	})

	It("must be in force for a decision or triage to count, then or later", func(ctx SpecContext) {
		kubectl(ctx, "delete", "validatingadmissionpolicybindings", "triage.assay.dev", "approvals.assay.dev")
		DeferCleanup(installPolicies)

		Eventually(ctx, func() error { return r.Annotate(ctx, editor, approveVerdict, "approver") }).Should(Succeed())
		r.Await(ctx, scenario.In(v1alpha1.PhaseAwaitingApproval, "PolicyNotEnforced"))
		Expect(r.Annotations).NotTo(HaveKey(approveVerdict))
		Expect(scenario.Dismiss(ctx, editor, r.Findings(ctx)[0], "approver")).To(Succeed())
		Eventually(ctx, r.Findings).Should(ConsistOf(HaveField("Status.Conditions", ConsistOf(HaveField("Reason", "PolicyNotEnforced")))))

		installPolicies(ctx)
		manager.restart()
		r.Await(ctx, scenario.In(v1alpha1.PhaseAwaitingApproval, "VerdictGateOpen"))
		Expect(r.Status.Decisions).To(BeEmpty())
		Expect(r.Findings(ctx)).To(ConsistOf(HaveField("Status.State", "Open")))
	})
})
