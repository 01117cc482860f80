//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("An added secret", func() {
	It("blocks the change, and appears in no resource, record, log or prompt", func(ctx SpecContext) {
		token := "ghp_" + (rand.Text() + strings.ToLower(rand.Text()))[8:44]
		p := newProject(ctx, scenario.HoldReviews)
		p.Configure(ctx)
		r := p.Review(ctx, harness.Files{"cart/client.go": "package cart\n\nconst upstreamToken = \"" + token + "\"\n"})

		p.AwaitCalls(ctx, 1)
		during := exposed(ctx, p)
		p.Model.Release("reviews")
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "Blocked"))

		Expect(r.Findings(ctx)).To(ConsistOf(And(HaveField("Spec.Source", "secrets"), HaveField("Spec.StartLine", int32(3)))))
		after := exposed(ctx, p)
		for _, place := range []string{"resources", "records", "prompts"} {
			Expect(after[place]).To(ContainSubstring("upstreamToken"), "the %s should show the masked line, or the search proves nothing", place)
		}
		expectNone(during, token[4:], p.ModelKey)
		expectNone(after, token[4:], p.ModelKey)
	})
})

// exposed gathers, by place, all that a viewer of the namespace, a log collector or the model's provider can read.
func exposed(ctx SpecContext, p *scenario.Project) map[string]string {
	GinkgoHelper()
	places := map[string]string{
		"resources":     scenario.Must(harness.Run(ctx, "kubectl", "get", "reviewruns,reviewfindings,reviewprofiles,reviewrepositories,jobs,pods,configmaps,events", "--namespace", p.Namespace, "--output=json")),
		"workers' logs": scenario.Must(cluster.Logs(ctx, client.InNamespace(p.Namespace))),
		"manager's log": scenario.Must(cluster.Logs(ctx, client.InNamespace(harness.ManagerNamespace), harness.ManagerLabels)),
	}
	var records corev1.ConfigMapList
	Expect(cluster.List(ctx, &records, client.InNamespace(p.Namespace))).To(Succeed())
	for _, record := range records.Items {
		for _, compressed := range record.BinaryData {
			places["records"] += string(scenario.Must(io.ReadAll(scenario.Must(gzip.NewReader(bytes.NewReader(compressed))))))
		}
	}
	for _, request := range p.Model.Requests() {
		places["prompts"] += request.Body
	}
	return places
}

func expectNone(places map[string]string, secrets ...string) {
	GinkgoHelper()
	for place, text := range places {
		for _, secret := range secrets {
			Expect(text).NotTo(ContainSubstring(secret), "a secret is in the %s", place)
		}
	}
}
