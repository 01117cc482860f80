//go:build e2e

package e2e

import (
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("Operations", func() {
	It("upgrades to a namespace-scoped install under a live run, with the longest name", func(ctx SpecContext) {
		p, elsewhere := newProject(ctx, scenario.HoldReviews), newProject(ctx)
		p.Configure(ctx)
		r := p.ApplyAs(ctx, strings.Repeat("a", 253), p.Propose(ctx, scenario.CleanChange))
		p.AwaitCalls(ctx, 1)
		DeferCleanup(func(ctx SpecContext) error { return cluster.Install(ctx) })
		Expect(cluster.Install(ctx, "watchNamespaces={"+p.Namespace+"}", "networkPolicy.namespaces={"+p.Namespace+"}")).To(Succeed())
		p.Model.Release("reviews")
		r.Await(ctx, scenario.MergeReady())
		p.Review(ctx, scenario.BuggyChange).Await(ctx, scenario.MergeReady())

		const manager = "system:serviceaccount:" + harness.ManagerNamespace + ":assay-manager"
		Expect([]bool{p.May(ctx, manager, "get reviewruns"), elsewhere.May(ctx, manager, "get reviewruns")}).To(Equal([]bool{true, false}))
	})

	It("lets a namespace go whose Secret went first, in the middle of a run", func(ctx SpecContext) {
		p := newProject(ctx, scenario.HoldReviews)
		p.Configure(ctx)
		p.Review(ctx, scenario.CleanChange)
		p.AwaitCalls(ctx, 1)
		namespace := harness.RestrictedNamespace(p.Namespace)
		Expect(errors.Join(cluster.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(p.Namespace)), cluster.Delete(ctx, namespace))).To(Succeed())
		Eventually(ctx, func() error { return cluster.Get(ctx, client.ObjectKeyFromObject(namespace), namespace) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("shows a quota that refuses pods as the reason", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		quota := &corev1.ResourceQuota{ObjectMeta: p.Meta("none"), Spec: corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}}}
		Expect(cluster.Create(ctx, quota)).To(Succeed())
		Eventually(ctx, func() (corev1.ResourceList, error) {
			err := cluster.Get(ctx, client.ObjectKeyFromObject(quota), quota)
			return quota.Status.Hard, err
		}).ShouldNot(BeEmpty())
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.In(v1alpha1.PhasePreparing, "PodRefused"))
		Expect(r.Message()).To(ContainSubstring("quota"))
	})
})
