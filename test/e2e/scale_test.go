//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/actions"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

const (
	mebibyte = 1 << 20
	resident = `^process_resident_memory_bytes`
	writes   = `^rest_client_requests_total.*method="(POST|PUT|PATCH|DELETE)"`
)

// idleWrites counts the manager's writes over a while, but for the renewals of its lease.
func idleWrites(ctx SpecContext) float64 {
	const watched, renewal = 6 * time.Second, 2 * time.Second
	before := scenario.Must(cluster.Metrics(ctx))
	time.Sleep(watched)
	return max(scenario.Must(cluster.Metrics(ctx)).Sum(writes)-before.Sum(writes)-float64(watched/renewal+1), 0)
}

var _ = Describe("At scale", Label("scale"), func() {
	It("runs that are applied at once all finish, in bounded memory and writes", func(ctx SpecContext) {
		const findings = 10
		count, change := fromEnv("SCALE_RUNS", 6), harness.Files{}
		for i := range findings {
			change[fmt.Sprintf("cart%d/sum.go", i)] = scenario.BuggyChange["cart/sum.go"]
		}
		p := newProject(ctx, scenario.ReportBug)
		p.Configure(ctx, failOnNeedsHuman)
		spec, before, start := p.Propose(ctx, change), scenario.Must(cluster.Metrics(ctx)), time.Now()
		for range count {
			p.Apply(ctx, spec)
		}
		var after harness.Metrics
		var peak float64
		finished := `^assay_runs_total.*` + p.Namespace
		Eventually(ctx, func() float64 {
			after = scenario.Must(cluster.Metrics(ctx))
			peak = max(peak, after.Sum(resident))
			return after.Sum(finished)
		}).WithPolling(time.Second).WithTimeout(harness.Patience + time.Duration(count)*5*time.Second).Should(BeEquivalentTo(count))
		took := time.Since(start)

		Expect(p.Runs(ctx)).To(HaveEach(HaveField("Status", And(HaveField("Verdict", "NeedsHuman"), HaveField("Coverage.Reviewed", BeEquivalentTo(findings))))))
		var stored v1alpha1.ReviewFindingList
		Expect(cluster.List(ctx, &stored, client.InNamespace(p.Namespace))).To(Succeed())
		Expect(len(stored.Items)).To(Equal(count * findings))
		perRun := (after.Sum(writes) - before.Sum(writes)) / float64(count)
		AddReportEntry("Scale", fmt.Sprintf("%d runs and %d findings in %s; manager at most %.0f MiB; %.1f writes a run; %d model calls",
			count, len(stored.Items), took.Round(time.Second), peak/mebibyte, perRun, len(p.Model.Requests())))
		Expect(peak).To(BeNumerically("<", 200*mebibyte))
		Expect(perRun).To(BeNumerically("<", 80))
		Eventually(ctx, idleWrites).Should(BeZero())

		assay := func(args ...string) *exec.Cmd {
			return exec.CommandContext(ctx, filepath.Join(cluster.Root, "bin", "assay"), append(args, "--namespace", p.Namespace)...)
		}
		AddReportEntry("Actions", fmt.Sprint(scenario.Must(actions.Time(ctx, assay, stored.Items[0].Spec.Run, "--cluster"))))
	})

	It("the manager holds none of the cluster's other objects", func(ctx SpecContext) {
		// The collector's next goal is twice the live heap, whenever it last ran.
		const total, heap = 48 * mebibyte, `^go_memstats_next_gc_bytes`
		p, count := newProject(ctx), fromEnv("SCALE_OBJECTS", 240)
		p.Configure(ctx)
		p.Review(ctx, scenario.CleanChange).Await(ctx, scenario.MergeReady())
		pod := workerPod(ctx, p)
		pod.SchedulerName = "none"
		before := scenario.Must(cluster.Metrics(ctx))
		for i := range count {
			meta := p.Meta(fmt.Sprint("unrelated-", i))
			meta.Annotations = map[string]string{"filler": strings.Repeat("x", total/count)}
			kinds := []client.Object{&corev1.Secret{ObjectMeta: meta}, &corev1.ConfigMap{ObjectMeta: meta}, &corev1.Pod{ObjectMeta: meta, Spec: *pod.DeepCopy()}}
			Expect(cluster.Create(ctx, kinds[i%len(kinds)])).To(Succeed())
		}
		after := scenario.Must(cluster.Metrics(ctx))
		AddReportEntry("Unrelated objects", fmt.Sprintf("%d: manager from %.0f MiB to %.0f MiB", count, before.Sum(resident)/mebibyte, after.Sum(resident)/mebibyte))
		Expect(after.Sum(heap)-before.Sum(heap)).To(BeNumerically("<", total/3), "less than one kind of them")
		p.Review(ctx, scenario.CleanChange).Await(ctx, scenario.MergeReady())
	})
})
