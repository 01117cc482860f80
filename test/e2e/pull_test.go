//go:build e2e

package e2e

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

// webhookURL is empty but on the test cluster: only its own machine reaches a Service.
func webhookURL(ctx SpecContext) string {
	if os.Getenv("CLUSTER_DIR") == "" {
		return ""
	}
	var service corev1.Service
	Expect(cluster.Get(ctx, client.ObjectKey{Namespace: harness.ManagerNamespace, Name: "assay"}, &service)).To(Succeed())
	return "http://" + service.Spec.ClusterIP
}

var _ = Describe("A pull request on Gitea", func() {
	It("goes from its webhook to a green status, and nothing is said twice", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx)
		scenario.Converse(ctx, p, p.Follow(ctx, gitea, webhookURL(ctx)))
		expectNone(exposed(ctx, p), gitea.Token)
	})
})
