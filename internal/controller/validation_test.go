package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

var _ = Describe("The API server", func() {
	const url = "https://git.example.com/acme/shop.git"
	type runSpec = v1alpha1.ReviewRunSpec
	named := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "sample"}
	run := func(spec runSpec) client.Object { return &v1alpha1.ReviewRun{ObjectMeta: named, Spec: spec} }
	profile := func(spec v1alpha1.ReviewProfileSpec) client.Object {
		return &v1alpha1.ReviewProfile{ObjectMeta: named, Spec: spec}
	}
	repository := func(spec v1alpha1.ReviewRepositorySpec) client.Object {
		return &v1alpha1.ReviewRepository{ObjectMeta: named, Spec: spec}
	}
	beInvalid := func(because string) OmegaMatcher {
		return And(MatchError(apierrors.IsInvalid, "IsInvalid"), MatchError(ContainSubstring(because)))
	}

	DescribeTable("says how to fix",
		func(ctx SpecContext, object client.Object, advice string) {
			Expect(cluster.Create(ctx, object, client.DryRunAll)).To(beInvalid(advice))
		},
		Entry("a run with two sources", run(runSpec{URL: url, Repository: "shop", Base: "a", Head: "b"}), "either repository or url"),
		Entry("a run with no head", run(runSpec{URL: url, Base: "a"}), "both base and head"),
		Entry("a pull request with a chosen base", run(runSpec{Repository: "shop", PullRequest: 1, Base: "a"}), "either pullRequest"),
		Entry("a pull request of a URL", run(runSpec{URL: url, PullRequest: 1}), "pullRequest needs repository"),
		Entry("a URL with a password", run(runSpec{URL: "https://user:word@example.com/shop", Base: "a", Head: "b"}), "without credentials"),
		Entry("a local path", run(runSpec{URL: "file:///srv/shop", Base: "a", Head: "b"}), "http or https"),
		Entry("a ref that is an option", run(runSpec{URL: url, Base: "--all", Head: "b"}), "must be a branch"),
		Entry("a range", run(runSpec{URL: url, Base: "a", Head: "a..b"}), "must be a branch"),
		Entry("an unknown verifier", profile(v1alpha1.ReviewProfileSpec{Verifier: &v1alpha1.Verifier{Model: "other"}}), "an entry in models"),
		Entry("a model that is its own fallback",
			profile(v1alpha1.ReviewProfileSpec{Models: []v1alpha1.Model{{Name: "main", Provider: "OpenAI", Model: "m", Fallback: "main"}}}), "another entry"),
		Entry("a timeout of nothing", profile(v1alpha1.ReviewProfileSpec{Timeout: &metav1.Duration{}}), "at least 1s"),
		Entry("SSH without a key", repository(v1alpha1.ReviewRepositorySpec{URL: "git@example.com:acme/shop.git"}), "needs cloneSecretRef"),
		Entry("an API without a forge", repository(v1alpha1.ReviewRepositorySpec{URL: url, APIURL: "https://example.com/api"}), "needs forge"),
	)

	It("gives a new run a status that kstatus reads as in progress", func(ctx SpecContext) {
		r := run(runSpec{Repository: "shop", PullRequest: 1})
		Expect(cluster.Create(ctx, r, client.DryRunAll)).To(Succeed())
		Expect(r).To(HaveField("Status.ObservedGeneration", int64(-1)))
	})

	It("lets a run change only in suspend and cancel, and cancel only once", func(ctx SpecContext) {
		r := newProject(ctx).Apply(ctx, runSpec{URL: url, Base: "a", Head: "b", Suspend: true})

		Expect(r.Edit(ctx, func(r *v1alpha1.ReviewRun) { r.Spec.Head = "c" })).To(beInvalid("is immutable"))
		Expect(r.Edit(ctx, func(r *v1alpha1.ReviewRun) { r.Spec.Profile = "lenient" })).To(beInvalid("is immutable"))
		Expect(r.Edit(ctx, func(r *v1alpha1.ReviewRun) { r.Spec.Suspend, r.Spec.Cancel = false, true })).To(Succeed())
		r.Refresh(ctx)
		Expect(r.Edit(ctx, func(r *v1alpha1.ReviewRun) { r.Spec.Cancel = false })).To(beInvalid("cancel is final"))
	})

	It("lets a finding change only in its triage", func(ctx SpecContext) {
		_, r := awaitingVerdict(ctx)
		finding := r.Findings(ctx)[0]
		softened := finding.DeepCopy()
		softened.Spec.Decisive = false

		Expect(cluster.Patch(ctx, softened, client.MergeFrom(&finding))).To(beInvalid("is immutable"))
	})
})
