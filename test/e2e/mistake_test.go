//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
)

var _ = Describe("A mistake shows its cause in kubectl get", func() {
	var (
		p    *project
		spec v1alpha1.ReviewRunSpec
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx)
		spec = byURL(propose(ctx, harness.Public, cleanChange))
	})
	expectFailure := func(ctx SpecContext, reason, detail string) {
		GinkgoHelper()
		r := p.apply(ctx, spec)
		r.await(ctx, end(v1alpha1.PhaseFailed, reason))
		Expect(r.Status.Verdict).To(BeEmpty())
		row := must(harness.Run(ctx, "kubectl", "get", "reviewruns", "--namespace", p.namespace, "--no-headers"))
		GinkgoWriter.Println(row)
		Expect(row).To(And(ContainSubstring(reason), ContainSubstring(detail)))
	}

	It("for a wrong ref", func(ctx SpecContext) {
		p.configure(ctx)
		spec.Head = "no-such-branch"
		expectFailure(ctx, "RefNotFound", "no-such-branch")
	})

	It("for a wrong URL", func(ctx SpecContext) {
		p.configure(ctx)
		spec.URL = gitea.URL + "/" + harness.GiteaUser + "/no-such-repository.git"
		expectFailure(ctx, "RepositoryUnreachable", "no-such-repository")
	})

	It("for a wrong model name", func(ctx SpecContext) {
		p.configure(ctx, func(profile *v1alpha1.ReviewProfileSpec) { profile.Models[0].Model = "no-such-model" })
		expectFailure(ctx, "ModelNotFound", "no-such-model")
	})

	It("for a wrong model key", func(ctx SpecContext) {
		wrong := p.secret(ctx, map[string]string{"apiKey": randomName()})
		p.configure(ctx, func(profile *v1alpha1.ReviewProfileSpec) { profile.Models[0].SecretRef = wrong })
		expectFailure(ctx, "ModelKeyRefused", "key")
	})

	It("for a missing profile, and the run starts once it is there", func(ctx SpecContext) {
		r := p.apply(ctx, spec)
		r.await(ctx, end(v1alpha1.PhasePending, "ProfileNotFound"))

		p.configure(ctx)
		r.await(ctx, mergeReady())
	})
})
