package controller_test

import (
	"errors"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A shared profile", func() {
	var (
		team, other *scenario.Project
		shared      *v1alpha1.ReviewProfile
	)
	BeforeEach(func(ctx SpecContext) {
		team, other = newProject(ctx), newProject(ctx)
		name := metav1.ObjectMeta{Namespace: harness.ManagerNamespace, Name: scenario.RandomName()}
		Expect(cluster.Create(ctx, &corev1.Secret{ObjectMeta: name, StringData: map[string]string{"apiKey": team.ModelKey}})).To(Succeed())
		shared = &v1alpha1.ReviewProfile{ObjectMeta: name, Spec: v1alpha1.ReviewProfileSpec{SharedWith: []string{team.Namespace}, Models: []v1alpha1.Model{{
			Name: "main", Provider: "OpenAI", Model: scenario.ModelName, URL: team.ModelURL, MaxOutputTokens: 1024,
			SecretRef: &v1alpha1.SecretReference{Name: name.Name}, Price: &v1alpha1.Price{Input: "1000", Output: "1000"},
		}}}}
	})
	apply := func(ctx SpecContext, p *scenario.Project, spec v1alpha1.ReviewRunSpec) *scenario.Run {
		spec.Profile = shared.Name
		return p.Apply(ctx, spec)
	}

	It("serves only the namespaces that it names, which never see its key", func(ctx SpecContext) {
		Expect(cluster.Create(ctx, shared)).To(Succeed())
		spec := team.Propose(ctx, scenario.CleanChange)
		r := apply(ctx, team, spec)
		r.Await(ctx, scenario.MergeReady())
		Expect(r.Status.Cost).To(Equal(fmt.Sprintf("%.4f", float64(r.Status.Budget.Spent)/1000)))
		book := scenario.Must(ledger.Read(ctx, cluster, r.ReviewRun))
		Expect(fmt.Sprint(book.Admission(), r.Status, r.Jobs(ctx, "review"))).NotTo(ContainSubstring(team.ModelKey))
		apply(ctx, other, spec).Await(ctx, scenario.In(v1alpha1.PhasePending, "ProfileNotFound"))

		By("not lending its Secret to a tenant's own profile")
		Expect(cluster.Create(ctx, &v1alpha1.ReviewProfile{ObjectMeta: team.Meta("default"), Spec: shared.Spec})).To(Succeed())
		team.Apply(ctx, spec).Await(ctx, scenario.In(v1alpha1.PhasePending, "SecretNotFound"))
	})

	It("keeps each namespace's cache to itself, and makes a repeat within one free", func(ctx SpecContext) {
		shared.Spec.SharedWith = []string{"test-*"}
		Expect(cluster.Create(ctx, shared)).To(Succeed())
		spec := team.Propose(ctx, scenario.CleanChange)
		for _, step := range []struct {
			p     *scenario.Project
			calls int
		}{{team, 1}, {team, 1}, {other, 2}} {
			apply(ctx, step.p, spec).Await(ctx, scenario.MergeReady())
			Expect(team.Model.Requests()).To(HaveLen(step.calls))
		}
	})

	It("holds a namespace to its daily cap, across a restart and the deletion of its runs", func(ctx SpecContext) {
		shared.Spec.Budget.PerNamespace.TokensPerDay = 1_000_000
		Expect(cluster.Create(ctx, shared)).To(Succeed())
		r := apply(ctx, team, team.Propose(ctx, scenario.CleanChange))
		r.Await(ctx, scenario.MergeReady())
		Eventually(ctx, func() (*v1alpha1.Spending, error) {
			err := cluster.Get(ctx, client.ObjectKeyFromObject(shared), shared)
			return shared.Status.Spending, err
		}).Should(HaveField("Namespaces", ConsistOf(HaveField("Day", r.Status.Budget.Spent))), "what was set aside and not spent comes back")

		shared.Spec.Budget.PerNamespace.TokensPerDay = r.Status.Budget.Debited
		Expect(errors.Join(cluster.Update(ctx, shared), cluster.Delete(ctx, r.ReviewRun))).To(Succeed())
		manager.restart()
		r = apply(ctx, team, team.Propose(ctx, scenario.BuggyChange))
		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(r.Status.Attention).To(ConsistOf(ContainSubstring("budget is spent")))
		Expect(team.Model.Requests()).To(HaveLen(1))
	})
})

var _ = Describe("An installation", func() {
	It("refuses a host that it does not allow, before any Job", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		r := p.Apply(ctx, v1alpha1.ReviewRunSpec{URL: "https://git.example.invalid/a/b.git", Base: "main", Head: "x"})
		r.Await(ctx, scenario.In(v1alpha1.PhasePending, "HostNotAllowed"))
		Expect(r.Jobs(ctx, "prepare")).To(BeEmpty())
	})

	It("gives Jobs the profile's pod settings, below its own labels", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) {
			spec.Jobs.Labels = map[string]v1alpha1.Text{"kueue.x-k8s.io/queue-name": "reviews", v1alpha1.LabelTask: "other"}
			spec.Jobs.NodeSelector, spec.Jobs.ImagePullSecrets = map[string]v1alpha1.Text{"pool": "ci"}, []v1alpha1.SecretReference{{Name: "registry"}}
		})
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.MergeReady())
		Expect(r.Jobs(ctx, "review")).To(ConsistOf(And(
			HaveField("Labels", HaveKeyWithValue("kueue.x-k8s.io/queue-name", "reviews")),
			HaveField("Spec.Template.Spec", And(HaveField("NodeSelector", HaveKey("pool")), HaveField("ImagePullSecrets", HaveLen(1)))),
		)))
	})
})
