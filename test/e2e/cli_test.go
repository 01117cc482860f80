//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

// assay starts the command in the project's namespace.
func assay(p *scenario.Project, args ...string) *gexec.Session {
	GinkgoHelper()
	command := exec.Command(filepath.Join(cluster.Root, "bin", "assay"), append(args, "--namespace", p.Namespace)...)
	session := scenario.Must(gexec.Start(command, GinkgoWriter, GinkgoWriter))
	DeferCleanup(func() { session.Kill() })
	return session
}

// exits returns the output of a command that must end with that status.
func exits(ctx SpecContext, status int, session *gexec.Session) string {
	GinkgoHelper()
	Eventually(ctx, session).Should(gexec.Exit(status))
	return string(session.Out.Contents()) + string(session.Err.Contents())
}

var _ = Describe("The command, on a cluster,", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, scenario.ReportBug)
		p.Configure(ctx)
	})
	run := func(ctx SpecContext, change harness.Files, more ...string) *gexec.Session {
		return assay(p, append([]string{"run", "--url", p.Propose(ctx, change).URL, "--base", "main", "--head", scenario.Branch}, more...)...)
	}

	It("exits with the verdict's status, leaves results, and cancels when interrupted", func(ctx SpecContext) {
		results := GinkgoT().TempDir()
		exits(ctx, 4, run(ctx, harness.Files{"a.json": "{"}, "--results", results))
		Expect(os.ReadFile(filepath.Join(results, "verdict"))).To(BeEquivalentTo("Blocked"))
		exits(ctx, 0, run(ctx, scenario.BuggyChange, "--advisory"))
		Expect(exits(ctx, 2, assay(p, "run", "--base", "main"))).To(ContainSubstring("set either repository or url"))

		waiting := run(ctx, scenario.BuggyChange, "--name", "interrupted")
		Eventually(ctx, waiting.Err).Should(gbytes.Say("AwaitingApproval"))
		exits(ctx, 130, waiting.Interrupt())
		Expect(exits(ctx, 3, assay(p, "wait", "interrupted"))).To(ContainSubstring("Cancelled"))
	})

	It("reads and acts with the caller's own rights", func(ctx SpecContext) {
		p.User(ctx, "viewer", "assay-viewer")
		p.User(ctx, "approver", "assay-approver")
		following := run(ctx, scenario.BuggyChange, "--name", "mine")
		Eventually(ctx, following.Err).Should(gbytes.Say("AwaitingApproval"))
		Expect(exits(ctx, 0, assay(p, "list", "--as", "viewer"))).To(MatchRegexp(`mine .* NeedsHuman +1`))
		Expect(exits(ctx, 0, assay(p, "show", "mine", "-o", "html", "--as", "viewer"))).To(MatchRegexp(`(?s)row added.*The loop reads past the end`))
		// A pod can finish its work before the kubelet has seen it start.
		Eventually(ctx, func() string { return exits(ctx, 0, assay(p, "logs", "mine", "review-1")) }).Should(ContainSubstring("Recorded the output"))
		Expect(exits(ctx, 1, assay(p, "approve", "mine", "--as", "viewer"))).To(ContainSubstring("forbidden"))
		exits(ctx, 0, assay(p, "reject", "mine", "-m", "It crashes.", "--as", "approver"))
		Expect(exits(ctx, 3, following)).To(ContainSubstring("rejected by approver: It crashes."))

		again := strings.TrimSpace(exits(ctx, 0, assay(p, "rerun", "mine")))
		following = assay(p, "wait", again)
		Eventually(ctx, following.Err).Should(gbytes.Say("AwaitingApproval"))
		id := gjson.Get(exits(ctx, 0, assay(p, "findings", again, "-o", "json")), "0.id").Str
		exits(ctx, 0, assay(p, "dismiss", again, id, "-m", "Callers pass a spare item.", "--as", "approver"))
		exits(ctx, 0, following)
	})

	It("finds a wrong model key with doctor", func(ctx SpecContext) {
		Expect(exits(ctx, 0, assay(p, "doctor"))).To(ContainSubstring("ok   ReviewProfile"))
		p.Model.Add(fakemodel.Rule{Error: &fakemodel.Error{Status: http.StatusUnauthorized}})
		Expect(exits(ctx, 1, assay(p, "doctor"))).To(MatchRegexp("FAIL +ReviewProfile .* refused the key"))
	})
})
