//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A private repository", func() {
	var (
		p          *scenario.Project
		repository *harness.Repository
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx)
		p.Configure(ctx)
		repository = propose(ctx, harness.Private, scenario.CleanChange)
	})
	overHTTP := func(ctx SpecContext, password string) *scenario.Run {
		credential := p.Secret(ctx, map[string]string{"username": harness.GiteaUser, "password": password})
		return p.Apply(ctx, byName(p.Register(ctx, v1alpha1.ReviewRepositorySpec{URL: repository.CloneURL, CloneSecretRef: credential})))
	}
	overSSH := func(ctx SpecContext, key *harness.SSHKey) *scenario.Run {
		credential := p.Secret(ctx, map[string]string{"identity": key.Private, "known_hosts": gitea.KnownHosts})
		return p.Apply(ctx, byName(p.Register(ctx, v1alpha1.ReviewRepositorySpec{URL: repository.SSHURL, CloneSecretRef: credential})))
	}
	byNumber := func(ctx SpecContext, token string) *scenario.Run {
		number := scenario.Must(repository.OpenPullRequest(ctx, scenario.Branch, "Tell when a cart is empty"))
		name := p.Register(ctx, v1alpha1.ReviewRepositorySpec{
			URL: repository.CloneURL, Forge: "Gitea", SecretRef: p.Secret(ctx, map[string]string{"token": token}),
		})
		return p.Apply(ctx, v1alpha1.ReviewRunSpec{Repository: name, PullRequest: number})
	}
	expectReviewed := func(ctx SpecContext, r *scenario.Run) {
		GinkgoHelper()
		r.Await(ctx, scenario.MergeReady())
		Expect(p.Model.Requests()).To(ConsistOf(HaveField("Files", ConsistOf("cart/empty.go"))))
	}

	It("has a pull request reviewed by number with only the forge's token, which no pod holds", func(ctx SpecContext) {
		p.Model.Add(scenario.HoldReviews)
		r := byNumber(ctx, gitea.Token)
		p.AwaitCalls(ctx, 1)
		Expect(r.Jobs(ctx, "prepare")).To(ConsistOf(HaveField("Spec.Template.Spec.Volumes", HaveEach(HaveField("Secret", BeNil())))))
		p.Model.Release("reviews")

		expectReviewed(ctx, r)
		Expect(p.Model.Requests()[0].Prompt).To(ContainSubstring("Tell when a cart is empty"))
		expectNone(exposed(ctx, p), gitea.Token)
	})

	It("is fetched over HTTP with cloneSecretRef", func(ctx SpecContext) {
		expectReviewed(ctx, overHTTP(ctx, gitea.Token))
		expectNone(exposed(ctx, p), gitea.Token)
	})

	It("is fetched over SSH with cloneSecretRef", func(ctx SpecContext) {
		key := scenario.Must(harness.NewSSHKey())
		Expect(repository.AddDeployKey(ctx, key)).To(Succeed())

		expectReviewed(ctx, overSSH(ctx, key))
	})

	DescribeTable("names a refused credential as the cause",
		func(ctx SpecContext, start func(SpecContext) *scenario.Run) {
			start(ctx).Await(ctx, scenario.In(v1alpha1.PhaseFailed, "CredentialRefused"))
		},
		Entry("for none", func(ctx SpecContext) *scenario.Run { return p.Apply(ctx, byURL(repository)) }),
		Entry("for a wrong password", func(ctx SpecContext) *scenario.Run { return overHTTP(ctx, scenario.RandomName()) }),
		Entry("for a wrong SSH key", func(ctx SpecContext) *scenario.Run { return overSSH(ctx, scenario.Must(harness.NewSSHKey())) }),
		Entry("for a wrong forge token", func(ctx SpecContext) *scenario.Run { return byNumber(ctx, scenario.RandomName()) }),
	)
})
