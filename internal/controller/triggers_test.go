package controller_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

type repositorySpec = v1alpha1.ReviewRepositorySpec

var _ = Describe("Triggers", func() {
	var p *scenario.Project
	BeforeEach(func(ctx SpecContext) { p = newProject(ctx) })

	repositories := func(ctx SpecContext) []v1alpha1.ReviewRepository {
		var list v1alpha1.ReviewRepositoryList
		Expect(cluster.List(ctx, &list, client.InNamespace(p.Namespace))).To(Succeed())
		return list.Items
	}

	It("poll, cancel the run of a closed pull request, and prune it with its memory", func(ctx SpecContext) {
		p.Model.Add(scenario.HoldReviews)
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, "")
		pull.Open(ctx, scenario.CleanChange)
		pull.AwaitStatus(ctx, "pending: Reviewing")
		Expect(pull.Call(ctx, http.MethodPatch, "/pulls/1", map[string]any{"state": "closed"}, nil)).To(Succeed())
		pull.AwaitStatus(ctx, "error: Review cancelled")

		manager.skip(ctx, 200*time.Hour, pull.Run(ctx))
		Eventually(ctx, p.Runs).Should(BeEmpty())
		Eventually(ctx, func() ([]corev1.ConfigMap, error) {
			var list corev1.ConfigMapList
			return list.Items, cluster.List(ctx, &list, client.InNamespace(p.Namespace), client.HasLabels{"assay.dev/series"})
		}).Should(BeEmpty())
	})

	It("end the pending status of a run that is deleted, and start no other", func(ctx SpecContext) {
		p.Model.Add(scenario.HoldReviews)
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, "")
		pull.Open(ctx, scenario.CleanChange)
		pull.AwaitStatus(ctx, "pending: Reviewing")
		Expect(cluster.Delete(ctx, pull.Run(ctx).ReviewRun)).To(Succeed())
		pull.AwaitStatus(ctx, "error: Review cancelled")
		Consistently(ctx, p.Runs).Should(BeEmpty())
	})

	It("review only the last of several quick pushes", func(ctx SpecContext) {
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, "", func(spec *repositorySpec) { spec.Triggers.Debounce.Duration = time.Minute })
		pull.Open(ctx, scenario.CleanChange)
		pull.AwaitStatus(ctx, "success")
		first := pull.Run(ctx)
		pull.Push(ctx, scenario.BuggyChange)
		pull.Push(ctx, scenario.GuardedChange)
		Eventually(ctx, func() (string, error) {
			found, err := pull.Forge.PullRequest(ctx, pull.Number)
			return found.HeadSHA, err
		}).Should(Equal(pull.Head))
		Eventually(ctx, func() string {
			manager.skip(ctx, time.Minute, first)
			return pull.Command(ctx, harness.Author, "/assay resume") + pull.Status(ctx)
		}).Should(ContainSubstring("success"))
		Expect(p.Runs(ctx)).To(HaveLen(2))
	})

	It("say why a pull request started no run", func(ctx SpecContext) {
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, manager.server.URL, func(spec *repositorySpec) { spec.Triggers.Filters.Paths = []string{"db/**"} })
		pull.Open(ctx, scenario.CleanChange)
		Eventually(ctx, repositories).Should(ConsistOf(HaveField("Status.Refusals", ConsistOf(v1alpha1.Refusal{PullRequest: 1, Head: pull.Head, Reason: "Paths"}))))
		pull.Push(ctx, harness.Files{"db/notes.txt": "hello\n"})
		pull.AwaitStatus(ctx, "success")
		Expect(p.Runs(ctx)).To(HaveLen(1))
	})

	It("review a watched branch against its last commit that passed", func(ctx SpecContext) {
		p.Model.Add(scenario.ReportBug)
		p.Configure(ctx, failOnNeedsHuman)
		pull := p.Follow(ctx, gitea, "", func(spec *repositorySpec) { spec.Triggers.Branches = []string{"ma*"} })
		Eventually(ctx, func() ([]corev1.ConfigMap, error) {
			var list corev1.ConfigMapList
			return list.Items, cluster.List(ctx, &list, client.InNamespace(p.Namespace), client.HasLabels{"assay.dev/series"})
		}).ShouldNot(BeEmpty())
		for _, step := range []struct {
			change harness.Files
			status string
			files  int
		}{{scenario.CleanChange, "success", 1}, {scenario.BuggyChange, "failure", 1}, {scenario.GuardedChange, "failure", 2}} {
			pull.Head = scenario.Must(pull.Commit(ctx, "main", "main", "Deploy", step.change))
			pull.AwaitStatus(ctx, step.status)
			pull.Run(ctx).Await(ctx, And(HaveField("CompletionTime", Not(BeNil())), HaveField("Coverage.Files", BeEquivalentTo(step.files))))
		}
	})

	It("cover a whole owner with a pattern", func(ctx SpecContext) {
		p.Configure(ctx)
		pull := p.Follow(ctx, gitea, manager.server.URL, func(spec *repositorySpec) { spec.URL = gitea.URL + "/acme/*" })
		pull.Open(ctx, scenario.CleanChange)
		pull.AwaitStatus(ctx, "success")
		Expect(repositories(ctx)).To(ConsistOf(HaveField("Name", pull.Name), HaveField("Spec.URL", pull.CloneURL)))
	})

	It("refuse a webhook that is unsigned, oversized, malformed or about another repository", func(ctx SpecContext) {
		pull := p.Follow(ctx, gitea, manager.server.URL)
		deliver := func(name, secret, body string) int {
			request := scenario.Must(http.NewRequest(http.MethodPost, manager.server.URL+"/hooks/"+p.Namespace+"/"+name, strings.NewReader(body)))
			mac := hmac.New(sha256.New, []byte(secret))
			mac.Write([]byte(body))
			request.Header = http.Header{"X-Gitea-Event": {"pull_request"}, "X-Gitea-Signature": {hex.EncodeToString(mac.Sum(nil))}, "Expect": {"100-continue"}}
			response := scenario.Must(http.DefaultClient.Do(request))
			defer response.Body.Close()
			return response.StatusCode
		}
		event := func(url string) string {
			return fmt.Sprintf(`{"action":"opened","number":1,"pull_request":{"number":1},"repository":{"clone_url":%q}}`, url)
		}
		Eventually(ctx, func() int { return deliver(pull.Name, pull.Secret, event(pull.CloneURL)) }).Should(Equal(http.StatusAccepted))
		Expect(deliver(pull.Name, "guess", event(pull.CloneURL))).To(Equal(http.StatusUnauthorized))
		Expect(deliver("absent", "", event(pull.CloneURL))).To(Equal(http.StatusUnauthorized))
		Expect(deliver(pull.Name, pull.Secret, "{")).To(Equal(http.StatusBadRequest))
		Expect(deliver(pull.Name, pull.Secret, strings.Repeat(" ", forge.MaxDelivery+1))).To(Equal(http.StatusRequestEntityTooLarge))
		Expect(deliver(pull.Name, pull.Secret, event(gitea.URL+"/acme/other.git"))).To(Equal(http.StatusUnprocessableEntity))
		Expect(p.Runs(ctx)).To(BeEmpty())
	})
})
