//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

func fromEnv(name string, usual int) int {
	return scenario.Must(strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(usual))))
}

// dice is seeded, and shared by the faults.
type dice struct {
	sync.Mutex
	*rand.Rand
}

func (d *dice) roll(sides int) int {
	d.Lock()
	defer d.Unlock()
	return d.IntN(sides)
}

// unreliable serves a proxy that is at times slow, down, wrong, or down after it has done the work.
func unreliable(ctx SpecContext, d *dice, target string) string {
	proxy := httputil.NewSingleHostReverseProxy(scenario.Must(url.Parse(target)))
	server := &httptest.Server{Listener: scenario.Must(cluster.Listen(ctx)), Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch roll := d.roll(25); {
		case roll == 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case roll == 1:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		case roll == 2 && strings.HasSuffix(r.URL.Path, "/completions"):
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"Looks good to me!"}}]}`)
		case roll == 3:
			time.Sleep(time.Second)
			fallthrough
		default:
			proxy.ServeHTTP(w, r)
		}
	})}}
	server.Start()
	DeferCleanup(server.Config.Close)
	return server.URL
}

// storm strikes again and again, and counts its faults.
type storm struct {
	*dice
	namespace string
	strikes   int
	// finished is how many runs had finished at the last grave strike.
	finished int
	faults   map[string]int
}

// Every period-th strike is a grave one, and a cycle has one of each.
const period, cycle = 3, 9

// strike mostly hits a worker. A grave strike waits until a run has finished since the
// last, or Kubernetes' own components would back off for ever longer and start no pod.
func (s *storm) strike(ctx SpecContext, finished int) {
	if (s.strikes+1)%period == 0 {
		if finished == s.finished {
			return
		}
		s.finished = finished
	}
	s.strikes++
	switch turn := s.strikes % cycle; turn {
	case period:
		Expect(cluster.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(harness.ManagerNamespace), harness.ManagerLabels)).To(Succeed())
		s.faults["manager and store"]++
	case 2 * period, 0:
		fault := map[int]harness.Fault{2 * period: harness.DiskFull, 0: harness.APIServerKilled}[turn]
		if scenario.Must(harness.Disturb(ctx, fault)) {
			s.faults[string(fault)]++
		}
	default:
		s.hitWorker(ctx)
	}
}

// hitWorker deletes a pod that is at work, or its Job.
func (s *storm) hitWorker(ctx SpecContext) {
	var pods corev1.PodList
	Expect(cluster.List(ctx, &pods, client.InNamespace(s.namespace))).To(Succeed())
	pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodSucceeded || len(pod.OwnerReferences) == 0
	})
	if len(pods.Items) == 0 {
		return
	}
	var victim client.Object = &pods.Items[s.roll(len(pods.Items))]
	if s.roll(2) == 0 {
		victim = &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: victim.GetOwnerReferences()[0].Name}}
	}
	Expect(client.IgnoreNotFound(cluster.Delete(ctx, victim, client.PropagationPolicy(metav1.DeletePropagationBackground)))).To(Succeed())
	s.faults["worker"]++
}

// It goes last, since a cluster takes a while to get over it.
var _ = Describe("Under chaos", Label("chaos"), SpecPriority(-1), func() {
	It("no verdict improves, nothing is lost or doubled, and nothing is left", func(ctx SpecContext) {
		const budget, atOnce, strikeInterval = 200_000, 6, 2 * time.Second
		d := &dice{Rand: rand.New(rand.NewPCG(uint64(fromEnv("CHAOS_SEED", 1)), 0))}
		p := newProject(ctx, scenario.ReportBug)
		p.Configure(ctx, failOnNeedsHuman, func(spec *v1alpha1.ReviewProfileSpec) {
			spec.Models[0].URL, spec.Budget.TokensPerRun = unreliable(ctx, d, strings.TrimSuffix(p.ModelURL, "/v1"))+"/v1", budget
		})
		shop := p.Follow(ctx, gitea, "", func(spec *v1alpha1.ReviewRepositorySpec) {
			spec.Triggers, spec.APIURL = nil, unreliable(ctx, d, gitea.URL)
		})
		kinds := []struct {
			path, text, verdict string
			findings            int
		}{
			{"cart/empty.go", scenario.CleanChange["cart/empty.go"], "MergeReady", 0},
			{"cart/sum.go", scenario.BuggyChange["cart/sum.go"], "NeedsHuman", 1},
			{"cart/broken.go", "package cart\n\nfunc {\n", "Blocked", 1},
		}
		live := func(ctx SpecContext) int {
			return len(slices.DeleteFunc(p.Runs(ctx), func(r v1alpha1.ReviewRun) bool { return r.Finished() }))
		}
		var runs []*scenario.Run
		s := &storm{dice: d, namespace: p.Namespace, faults: map[string]int{}}
		strikeUntil := func(most int) {
			Eventually(ctx, func() int {
				left := live(ctx)
				s.strike(ctx, len(runs)-left)
				return left
			}).WithPolling(strikeInterval).WithTimeout(10 * time.Minute).Should(BeNumerically("<=", most))
		}
		for i := 0; i < fromEnv("CHAOS_RUNS", 9) || s.strikes < cycle; i++ {
			kind, branch := kinds[i%len(kinds)], fmt.Sprint("change-", i)
			scenario.Must(shop.Commit(ctx, "main", branch, branch, harness.Files{kind.path: "// " + branch + "\n" + kind.text}))
			runs = append(runs, p.Apply(ctx, v1alpha1.ReviewRunSpec{Repository: shop.Name, PullRequest: scenario.Must(shop.OpenPullRequest(ctx, branch, branch))}))
			if i%atOnce == atOnce-1 {
				strikeUntil(atOnce)
			}
		}
		strikeUntil(0)

		outcomes := map[string]int{}
		for i, r := range runs {
			kind, status := kinds[i%len(kinds)], r.Refresh(ctx)
			shop.Number = r.Spec.PullRequest
			Expect(status.Budget.Debited).To(And(BeNumerically("<=", budget), BeNumerically(">=", status.Budget.Spent)))
			Expect(shop.Said(ctx, "summary")).To(HaveLen(1), r.Name)
			if status.Verdict != kind.verdict || status.Coverage.Failed > 0 {
				Expect(status.Verdict).To(BeElementOf("NeedsHuman", ""), r.Name)
				outcomes["worse: "+status.Reason]++
				continue
			}
			Expect(r.Findings(ctx)).To(HaveLen(kind.findings), r.Name)
			Expect(shop.Said(ctx, "finding")).To(HaveLen(kind.findings), r.Name)
			outcomes["undisturbed"]++
		}
		for _, r := range runs {
			Eventually(ctx, r.RunningPods).Should(BeEmpty())
		}
		AddReportEntry("Outcomes", outcomes)
		AddReportEntry("Faults", s.faults)
	})
})

func failOnNeedsHuman(spec *v1alpha1.ReviewProfileSpec) { spec.Gates.Verdict = "Fail" }
