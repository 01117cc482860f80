package controller_test

import (
	"crypto/rand"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/scenario"
)

// records names a run's ConfigMaps.
func records(ctx SpecContext, r *scenario.Run) []string {
	GinkgoHelper()
	var list corev1.ConfigMapList
	Expect(cluster.List(ctx, &list, r.Children()...)).To(Succeed())
	var names []string
	for _, record := range list.Items {
		names = append(names, record.Name)
	}
	return names
}

var _ = Describe("A record too large for a ConfigMap", func() {
	It("is sharded, and read back whole", func(ctx SpecContext) {
		r := newProject(ctx).Apply(ctx, v1alpha1.ReviewRunSpec{Repository: "shop", PullRequest: 1, Suspend: true})
		open := func() *ledger.Book {
			return scenario.Must(ledger.New(cluster, cluster, manager).Open(ctx, r.ReviewRun))
		}
		var noise strings.Builder
		for noise.Len() < 3<<20 {
			noise.WriteString(rand.Text())
		}
		book := open()
		Expect(book.Admit(ctx, &ledger.Admission{})).To(Succeed())

		Expect(book.Commit(ctx, "large", review.Output{Result: &review.Result{Summary: noise.String()}})).To(Succeed())

		Expect(records(ctx, r)).To(ContainElements(ContainSubstring("shard"), ContainSubstring("shard")))
		Expect(review.Digest(open().State().Records["large"].Result.Summary)).To(Equal(review.Digest(noise.String())))
	})
})
