package controller_test

import (
	"fmt"
	"net/http"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case int64:
		return lua.LNumber(value)
	default:
		return lua.LString(fmt.Sprint(value))
	}
	return table
}

// health is what Flux's library and the shipped Argo CD script each make of a run.
func health(ctx SpecContext, r *scenario.Run) string {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ReviewRun"))
	Expect(cluster.Get(ctx, client.ObjectKeyFromObject(r), object)).To(Succeed())
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state) // Argo CD leaves the other libraries off
	state.SetGlobal("obj", toLua(state, object.Object))
	Expect(state.DoFile("../../examples/argo-cd/health.lua")).To(Succeed())
	return fmt.Sprint(scenario.Must(status.Compute(object)).Status, " ", state.GetField(state.Get(-1), "status"))
}

var _ = Describe("To Flux and Argo CD, a run", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) {
		p = newProject(ctx, scenario.ReportBug)
		p.Configure(ctx)
	})

	It("is healthy only once it has passed", func(ctx SpecContext) {
		manager.stop()
		r := p.Review(ctx, scenario.BuggyChange)
		unseen := health(ctx, r)
		manager.start()
		Expect(unseen).To(Equal("InProgress Progressing"))
		r.Await(ctx, scenario.OpenGate("verdict"))
		Expect(health(ctx, r)).To(Equal("InProgress Suspended"))
		Expect(r.Annotate(ctx, p.User(ctx, "approver", "assay-approver"), v1alpha1.ApprovePrefix+"verdict", "approver")).To(Succeed())
		r.Await(ctx, scenario.In(v1alpha1.PhaseSucceeded, "Approved"))
		Expect(health(ctx, r)).To(Equal("Current Healthy"))
	})

	It("is failed when blocked, unless it is advisory", func(ctx SpecContext) {
		spec := p.Propose(ctx, harness.Files{"a.json": "{"})
		for _, want := range []string{"Failed Degraded", "Current Healthy"} {
			r := p.Apply(ctx, spec)
			r.Await(ctx, HaveField("Reason", "Blocked"))
			Expect(health(ctx, r)).To(Equal(want))
			spec.Advisory = true
		}
	})

	It("can be retried after an outage, and never after a verdict", func(ctx SpecContext) {
		p.Model.Add(fakemodel.Rule{Times: 1, Error: &fakemodel.Error{Status: http.StatusTooManyRequests, Type: "insufficient_quota"}})
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.In(v1alpha1.PhaseFailed, "ModelQuotaSpent"))
		manager.restart() // the gateway remembers a spent quota for a while
		Expect(r.Annotate(ctx, cluster, v1alpha1.AnnotationRetry, "1")).To(Succeed())
		Eventually(ctx, r.Refresh).Should(scenario.MergeReady())
		Expect(r.Annotate(ctx, cluster, v1alpha1.AnnotationRetry, "2")).To(Succeed())
		Consistently(ctx, r.Refresh).Should(And(scenario.MergeReady(), HaveField("Retried", "1")))
	})
})
