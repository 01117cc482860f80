package controller_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/test/scenario"
)

var _ = Describe("A run with the longest name", func() {
	It("is reviewed, and its finding can be dismissed", func(ctx SpecContext) {
		p := newProject(ctx, scenario.ReportBug)
		p.Configure(ctx)
		r := p.ApplyAs(ctx, strings.Repeat("long.name-", 25)+"end", p.Propose(ctx, scenario.BuggyChange))
		Expect(r.Name).To(HaveLen(253))

		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(scenario.Dismiss(ctx, p.User(ctx, "approver", "assay-approver"), r.Findings(ctx)[0], "approver")).To(Succeed())
		r.Await(ctx, scenario.MergeReady())
	})
})
