//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

// commonFinding is what a ReviewFinding's spec and the command's JSON both say.
type commonFinding struct {
	ID, Fingerprint, Path, Quote      string
	StartLine, EndLine                int
	Severity, Category, Source, Title string
	Body, Trigger                     string
}

var _ = Describe("assay review", func() {
	It("gives the cluster's findings and verdict for the same change and replies", func(ctx SpecContext) {
		nitpick := fakemodel.Rule{When: "func Empty", Report: &fakemodel.Finding{Title: "Say what it does", Severity: "Nitpick", Category: "Documentation"}}
		p := newProject(ctx, scenario.ReportBug, scenario.ReportFalseAlarm, scenario.RefuteFalseAlarm, nitpick)
		p.Configure(ctx)
		change := harness.Files{"db/migrations/002_drop_orders.sql": "DROP TABLE orders;\n"}
		for _, files := range []harness.Files{scenario.CleanChange, scenario.BuggyChange, scenario.GuardedChange} {
			maps.Copy(change, files)
		}
		repository := propose(ctx, harness.Public, change)
		r := p.Apply(ctx, byURL(repository))
		r.Await(ctx, scenario.OpenGate("verdict"))
		var specs []any
		for _, finding := range r.Findings(ctx) {
			specs = append(specs, finding.Spec)
		}
		var inCluster []commonFinding
		Expect(json.Unmarshal(scenario.Must(json.Marshal(specs)), &inCluster)).To(Succeed())
		Expect(inCluster).To(HaveLen(4), "a bug, a false alarm, a nitpick and the migration")

		home := GinkgoT().TempDir()
		Expect(harness.Command(ctx, home, "git", "clone", "--quiet", "--branch", scenario.Branch, repository.CloneURL, "shop").Run()).To(Succeed())
		command := harness.Command(ctx, home, filepath.Join(cluster.Root, "bin", "assay"), "review", "shop",
			"--base", "origin/main", "--head", "HEAD", "--model", "openai/"+scenario.ModelName, "--model-url", p.ModelURL, "-o", "json")
		command.Env = append(command.Env, "OPENAI_API_KEY="+p.ModelKey)
		session := scenario.Must(gexec.Start(command, nil, GinkgoWriter))
		Eventually(ctx, session).Should(gexec.Exit(3))

		var local struct {
			Verdict           string
			Findings, Refuted []commonFinding
			Usage             struct{ Calls, InputTokens int64 }
		}
		Expect(json.Unmarshal(session.Out.Contents(), &local)).To(Succeed())
		Expect(local.Verdict).To(Equal(r.Status.Verdict))
		Expect(append(local.Findings, local.Refuted...)).To(ConsistOf(inCluster))
		Expect(local.Refuted).To(HaveLen(int(r.Status.Findings.Refuted)))
		Expect(local.Usage.Calls).To(Equal(r.Status.Usage.Calls))
		Expect(local.Usage.InputTokens).To(Equal(r.Status.Usage.InputTokens))
	})
})
