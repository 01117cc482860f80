//go:build e2e

package e2e

import (
	"context"
	"maps"
	"strings"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var _ = DescribeTable("The page goes from a live run to an approval, and shows hostile text as text", func(ctx SpecContext, width, height int64) {
	const hostile = `<img src=x onerror="document.title='owned'">`
	p := newProject(ctx, scenario.HoldReviews, scenario.ReportBug,
		fakemodel.Rule{When: "onerror", Report: &fakemodel.Finding{Title: hostile, Severity: "Suggestion", Body: "[link](javascript:x) ![x](/x) <script>x</script>\n```\n</pre>" + hostile}})
	p.Configure(ctx)
	p.User(ctx, "approver", "assay-approver")
	change := harness.Files{"<img src=x>.js": "const a = `" + hostile + "`;\n"}
	maps.Copy(change, scenario.BuggyChange)
	r := p.Review(ctx, change)
	server := assay(p, "ui", "--as", "approver")
	Eventually(ctx, server).Should(gbytes.Say(`key=\w+\n`))

	limited, cancel := context.WithTimeout(ctx, harness.Patience)
	defer cancel()
	browser, closeBrowser := chromedp.NewExecAllocator(limited, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(harness.Patience))...)
	defer closeBrowser()
	tab, closeTab := chromedp.NewContext(browser)
	defer closeTab()
	do := func(actions ...chromedp.Action) {
		GinkgoHelper()
		Expect(chromedp.Run(tab, actions...)).To(Succeed())
	}
	expect := func(expression string, matcher OmegaMatcher) {
		GinkgoHelper()
		Eventually(ctx, func() (value any, err error) { return value, chromedp.Run(tab, chromedp.Evaluate(expression, &value)) }).Should(matcher, expression)
	}
	const heading = `document.querySelector("h1").textContent`

	do(chromedp.EmulateViewport(width, height), chromedp.Navigate(strings.Fields(string(server.Out.Contents()))[1]), chromedp.Click("a.run", chromedp.ByQuery))
	expect(heading, Equal("Reviewing"))
	p.Model.Release("reviews")
	expect(heading, Equal("Needs a human"))
	expect(`document.querySelector(".card.Suggestion h4").textContent`, ContainSubstring(hostile))
	expect(`document.querySelectorAll("main img, main script, .card a").length`, BeZero())
	expect(`document.documentElement.scrollWidth`, BeNumerically("<=", width))

	By("resolving by keyboard, and undoing that after a reload")
	do(chromedp.KeyEvent("jr"))
	expect(`document.querySelectorAll(".card.Resolved").length`, BeEquivalentTo(1))
	do(chromedp.Reload(), chromedp.Click(".card.Resolved button", chromedp.ByQuery))
	expect(`document.querySelectorAll(".card.Open").length`, BeEquivalentTo(2))

	By("approving")
	do(chromedp.Click("button.primary", chromedp.ByQuery))
	expect(heading, Equal("Approved"))
	r.Await(ctx, HaveField("Decisions", ConsistOf(HaveField("By", "approver"))))
},
	Entry("on a desktop", int64(1280), int64(900)),
	Entry("on a phone", int64(375), int64(720)),
)
