package controller_test

import (
	"os"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/telemetry"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/planted"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("Telemetry", func() {
	It("has one trace for a run, and every metric that the alerts and the dashboard use", func(ctx SpecContext) {
		p := newProject(ctx)
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Lanes.Specs = []string{"nowhere.md"} })
		waiting := p.Review(ctx, scenario.CleanChange)
		waiting.Await(ctx, scenario.OpenGate("verdict"))
		manager.spans.Reset()
		r := p.Review(ctx, harness.Files{"key.txt": planted.Secrets(1)[0].Value + "\n"})
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "Blocked"))

		Eventually(ctx, func() (paths []string) {
			spans := manager.spans.GetSpans()
			names := map[string]string{}
			for _, span := range spans {
				names[span.SpanContext.SpanID().String()] = span.Name
			}
			for _, span := range spans {
				paths = append(paths, names[span.Parent.SpanID().String()]+" > "+span.Name)
			}
			return paths
		}).Should(ContainElements(" > review", "review > prepare", "review > review-1", "review-1 > POST /v1/model"))

		telemetry.CountPublishError(p.Namespace)
		gauges := prometheus.NewRegistry()
		gauges.MustRegister(telemetry.Gauges{Runs: cluster})
		var served []string
		for _, family := range scenario.Must(prometheus.Gatherers{metrics.Registry, gauges}.Gather()) {
			served = append(served, family.GetName(), family.GetName()+"_bucket")
		}
		for _, file := range []string{"alerts.yaml", "dashboard.json"} {
			used := regexp.MustCompile(`assay_\w+`).FindAllString(string(scenario.Must(os.ReadFile("../../examples/monitoring/"+file))), -1)
			Expect(used).To(And(Not(BeEmpty()), HaveEach(BeElementOf(served))), file)
		}
	})
})
