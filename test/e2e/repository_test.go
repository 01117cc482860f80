//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
)

var _ = Describe("A private repository", func() {
	var (
		p          *project
		repository *harness.Repository
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx)
		p.configure(ctx)
		repository = propose(ctx, harness.Private, cleanChange)
	})
	overHTTP := func(ctx SpecContext, password string) *run {
		credential := p.secret(ctx, map[string]string{"username": harness.GiteaUser, "password": password})
		return p.apply(ctx, byName(p.register(ctx, v1alpha1.ReviewRepositorySpec{URL: repository.CloneURL, CloneSecretRef: credential})))
	}
	overSSH := func(ctx SpecContext, key *harness.SSHKey) *run {
		credential := p.secret(ctx, map[string]string{"identity": key.Private, "known_hosts": gitea.KnownHosts})
		return p.apply(ctx, byName(p.register(ctx, v1alpha1.ReviewRepositorySpec{URL: repository.SSHURL, CloneSecretRef: credential})))
	}
	byNumber := func(ctx SpecContext, token string) *run {
		number := must(repository.OpenPullRequest(ctx, branch, "Tell when a cart is empty"))
		name := p.register(ctx, v1alpha1.ReviewRepositorySpec{
			URL: repository.CloneURL, Forge: "Gitea", SecretRef: p.secret(ctx, map[string]string{"token": token}),
		})
		return p.apply(ctx, v1alpha1.ReviewRunSpec{Repository: name, PullRequest: number})
	}
	expectReviewed := func(ctx SpecContext, r *run) {
		GinkgoHelper()
		r.await(ctx, mergeReady())
		Expect(p.model.Requests()).To(ConsistOf(HaveField("Files", ConsistOf("cart/empty.go"))))
	}

	It("has a pull request reviewed by number with only the forge's token, which no pod holds", func(ctx SpecContext) {
		p.model.Add(holdReviews)
		r := byNumber(ctx, gitea.Token)
		p.awaitCalls(ctx, 1)
		Expect(r.jobs(ctx, "prepare")).To(ConsistOf(HaveField("Spec.Template.Spec.Volumes", HaveEach(HaveField("Secret", BeNil())))))
		p.model.Release("reviews")

		expectReviewed(ctx, r)
		Expect(p.model.Requests()[0].Prompt).To(ContainSubstring("Tell when a cart is empty"))
		expectNone(p.exposed(ctx), gitea.Token)
	})

	It("is fetched over HTTP with cloneSecretRef", func(ctx SpecContext) {
		expectReviewed(ctx, overHTTP(ctx, gitea.Token))
		expectNone(p.exposed(ctx), gitea.Token)
	})

	It("is fetched over SSH with cloneSecretRef", func(ctx SpecContext) {
		key := must(harness.NewSSHKey())
		Expect(repository.AddDeployKey(ctx, key)).To(Succeed())

		expectReviewed(ctx, overSSH(ctx, key))
	})

	DescribeTable("names a refused credential as the cause",
		func(ctx SpecContext, start func(SpecContext) *run) {
			start(ctx).await(ctx, end(v1alpha1.PhaseFailed, "CredentialRefused"))
		},
		Entry("for none", func(ctx SpecContext) *run { return p.apply(ctx, byURL(repository)) }),
		Entry("for a wrong password", func(ctx SpecContext) *run { return overHTTP(ctx, randomName()) }),
		Entry("for a wrong SSH key", func(ctx SpecContext) *run { return overSSH(ctx, must(harness.NewSSHKey())) }),
		Entry("for a wrong forge token", func(ctx SpecContext) *run { return byNumber(ctx, randomName()) }),
	)
})
