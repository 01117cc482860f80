package controller_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("Publishing", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) { p = newProject(ctx, scenario.ReportBug) })

	It("waits for a required build, and calls no model if it fails", func(ctx SpecContext) {
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.RequiredBuilds = []string{"*"} })
		pull := p.Follow(ctx, gitea, manager.server.URL)
		pull.Open(ctx, scenario.CleanChange)
		pull.Run(ctx).Await(ctx, scenario.In(v1alpha1.PhasePending, "AwaitingBuild"))
		Expect(pull.Forge.SetStatus(ctx, pull.Head, forge.Status{Name: "ci/test", State: forge.Failure})).To(Succeed())
		pull.AwaitStatus(ctx, "failure: Blocked")
		Expect(p.Model.Requests()).To(BeEmpty())

		Expect(pull.Forge.SetStatus(ctx, pull.Head, forge.Status{Name: "ci/test", State: forge.Success})).To(Succeed())
		pull.Run(ctx).Await(ctx, HaveField("Phase", v1alpha1.PhaseFailed))
		pull.Command(ctx, harness.Author, "/assay review")
		pull.AwaitStatus(ctx, "success")
	})

	It("outlasts an outage with no second model call, and tells the webhook once", func(ctx SpecContext) {
		var down atomic.Bool
		var verdicts atomic.Int32
		proxy := httputil.NewSingleHostReverseProxy(scenario.Must(url.Parse(gitea.URL)))
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/chat" && r.Header.Get("Webhook-Signature") != "":
				verdicts.Add(1)
			case down.Load() && r.Method != http.MethodGet:
				proxy.ServeHTTP(httptest.NewRecorder(), r) // it is stored all the same
				w.WriteHeader(http.StatusBadGateway)
			default:
				proxy.ServeHTTP(w, r)
			}
		}))
		DeferCleanup(front.Close)
		down.Store(true)
		p.Configure(ctx, failOnNeedsHuman)
		pull := p.Follow(ctx, gitea, manager.server.URL, func(spec *repositorySpec) {
			spec.APIURL, spec.Publish.WebhookSecretRef = front.URL, p.Secret(ctx, map[string]string{"url": front.URL + "/chat", "secret": "s"})
		})
		pull.Open(ctx, scenario.BuggyChange)
		r := pull.Run(ctx)
		r.Await(ctx, scenario.In(v1alpha1.PhasePublishing, "Retrying"))
		manager.restart()
		down.Store(false)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "NeedsHuman"))
		Expect(slices.Concat(pull.Said(ctx, "summary"), pull.Said(ctx, "finding"))).To(HaveLen(2))
		Expect(p.Model.Requests()).To(HaveLen(2))
		Expect(verdicts.Load()).To(BeEquivalentTo(1))
	})

	It("is not for a run whose base was chosen by hand", func(ctx SpecContext) {
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, "", func(spec *repositorySpec) { spec.Triggers = nil })
		pull.Open(ctx, scenario.BuggyChange)
		p.Apply(ctx, v1alpha1.ReviewRunSpec{Repository: pull.Name, Base: scenario.Branch, Head: scenario.Branch}).Await(ctx, scenario.MergeReady())
		Expect(pull.Status(ctx)).To(BeEmpty())
	})
})
