//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A mistake shows its cause in kubectl get", func() {
	var (
		p    *scenario.Project
		spec v1alpha1.ReviewRunSpec
	)
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx)
		spec = byURL(propose(ctx, harness.Public, scenario.CleanChange))
	})
	expectFailure := func(ctx SpecContext, reason, detail string) {
		GinkgoHelper()
		r := p.Apply(ctx, spec)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, reason))
		Expect(r.Status.Verdict).To(BeEmpty())
		row := scenario.Must(harness.Run(ctx, "kubectl", "get", "reviewruns", "--namespace", p.Namespace, "--no-headers"))
		GinkgoWriter.Println(row)
		Expect(row).To(And(ContainSubstring(reason), ContainSubstring(detail)))
	}

	It("for a wrong ref", func(ctx SpecContext) {
		p.Configure(ctx)
		spec.Head = "no-such-branch"
		expectFailure(ctx, "RefNotFound", "no-such-branch")
	})

	It("for a wrong URL", func(ctx SpecContext) {
		p.Configure(ctx)
		spec.URL = gitea.URL + "/" + harness.GiteaUser + "/no-such-repository.git"
		// Like GitHub, Gitea answers as it does for a private repository.
		expectFailure(ctx, "CredentialRefused", "no-such-repository.git wants a credential; check the URL")
	})

	It("for a wrong model name", func(ctx SpecContext) {
		p.Configure(ctx, func(profile *v1alpha1.ReviewProfileSpec) { profile.Models[0].Model = "no-such-model" })
		expectFailure(ctx, "ModelNotFound", "no-such-model")
	})

	It("for a wrong model key", func(ctx SpecContext) {
		wrong := p.Secret(ctx, map[string]string{"apiKey": scenario.RandomName()})
		p.Configure(ctx, func(profile *v1alpha1.ReviewProfileSpec) { profile.Models[0].SecretRef = wrong })
		expectFailure(ctx, "ModelKeyRefused", "key")
	})

	It("for a missing profile, and the run starts once it is there", func(ctx SpecContext) {
		r := p.Apply(ctx, spec)
		r.Await(ctx, scenario.In(v1alpha1.PhasePending, "ProfileNotFound"))

		p.Configure(ctx)
		r.Await(ctx, scenario.MergeReady())
	})
})
