//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/decisions"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("The review graph", func() {
	found := func(source string, more ...OmegaMatcher) OmegaMatcher {
		return And(append(more, HaveField("Spec.Source", source))...)
	}

	It("discloses one of two isolated reviewers failing, and asks a real MCP server", func(ctx SpecContext) {
		p := newProject(ctx,
			fakemodel.Rule{When: "Look at risk", Error: &fakemodel.Error{Status: http.StatusBadRequest}}, decisions.Call("search"), decisions.Call("search"),
			fakemodel.Rule{When: "i <= len", Report: &fakemodel.Finding{Title: "Uses an index", Severity: "Nitpick", Basis: decisions.Name}})
		token := scenario.RandomName()
		wiki := &httptest.Server{Listener: scenario.Must(cluster.Listen(ctx)), Config: &http.Server{Handler: decisions.Handler(token)}}
		wiki.Start()
		DeferCleanup(wiki.Close)
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) {
			spec.Reviewers = v1alpha1.Reviewers{Mode: "Isolated", Isolated: []v1alpha1.Reviewer{{Name: "logic"}, {Name: "risk", Focus: "Look at risk."}}}
			spec.Lanes.Knowledge = []v1alpha1.KnowledgeServer{{Name: "wiki", URL: wiki.URL, Tools: []string{"search"}, SecretRef: p.Secret(ctx, map[string]string{"token": token})}}
		})
		r := p.Review(ctx, scenario.BuggyChange)
		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(r.Findings(ctx)).To(ConsistOf(found("logic", HaveField("Spec.Severity", "Critical"), HaveField("Spec.Basis.Name", decisions.Name))))
		Expect(r.Status.Evidence).To(ContainElement(And(HaveField("Name", "reviewer risk"), HaveField("State", "Missing"))))
		expectNone(exposed(ctx, p), token)
	})

	It("runs tflint, buf and the example agent in their own images, and finds a consumer", func(ctx SpecContext) {
		if os.Getenv("CLUSTER_DIR") == "" {
			Skip("hack/e2e.sh loads their images only into the test cluster")
		}
		const order = "syntax = \"proto3\";\npackage shop;\nmessage Order {\n  string id = 1;\n  string coupon_code = 2;\n}\n"
		p := newProject(ctx)
		till := scenario.Must(gitea.CreateRepository(ctx, scenario.RandomName(), harness.Private, harness.Files{"till.py": "order = Order()\nprint(order.coupon_code)\n"}))
		consumer := p.Register(ctx, v1alpha1.ReviewRepositorySpec{URL: till.CloneURL, SecretRef: p.Secret(ctx, map[string]string{"token": gitea.Token})})
		p.Configure(ctx, func(spec *v1alpha1.ReviewProfileSpec) {
			for _, name := range []string{"tflint", "buf"} {
				spec.Linters = append(spec.Linters, v1alpha1.Linter{Program: v1alpha1.Program{Name: name, Image: "localhost/" + name + ":dev"}})
			}
			spec.Agents = []v1alpha1.Program{{Name: "no-panic", Image: "localhost/agent:dev", Command: []string{"agent"}}}
			spec.Lanes.Consumers.Repositories = []string{consumer}
		})
		shop := scenario.Must(gitea.CreateRepository(ctx, scenario.RandomName(), harness.Public, harness.Files{"shop.proto": order}))
		scenario.Must(shop.Commit(ctx, "main", scenario.Branch, "Drop coupons", harness.Files{
			"shop.proto":    strings.Replace(order, "  string coupon_code = 2;\n", "", 1),
			"infra/main.tf": "terraform {\n  required_version = \">= 1.0\"\n}\n\nvariable \"unused\" {\n  type = string\n}\n",
			"must.go":       "package shop\n\nfunc must(err error) { panic(err) }\n",
		}))
		r := p.Apply(ctx, byURL(shop))
		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(r.Findings(ctx)).To(ConsistOf(
			found("tflint", HaveField("Spec.Rule", "terraform_unused_declarations"), HaveField("Spec.Path", "infra/main.tf")),
			found("buf", HaveField("Spec.Rule", "FIELD_NO_DELETE")),
			found("no-panic", HaveField("Status.Verification.Outcome", "Verified")),
			found("consumers", HaveField("Spec.Body", ContainSubstring(consumer+": till.py:2"))),
		), "%+v", r.Status.Evidence)
		expectNone(exposed(ctx, p), gitea.Token)
	})
})
