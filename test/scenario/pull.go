package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/test/e2e/harness"
)

// Pull is the shop on a real Gitea, its ReviewRepository, and once opened a pull request by harness.Author.
type Pull struct {
	*harness.Repository
	// Name is the ReviewRepository's, and Secret is what its webhooks are signed with.
	Name, Secret string
	Number       int64
	Head         string
	// Forge is the repository as Assay sees it.
	Forge   forge.Forge
	project *Project
}

// Follow makes a repository whose pull requests are reviewed at once. Without a webhook, it is polled.
func (p *Project) Follow(ctx SpecContext, gitea *harness.Gitea, hooks string, edits ...func(*v1alpha1.ReviewRepositorySpec)) *Pull {
	GinkgoHelper()
	pull := &Pull{Repository: Must(gitea.CreateRepository(ctx, RandomName(), harness.Public, Shop)), Secret: RandomName(), project: p}
	Expect(pull.Share(ctx)).To(Succeed())
	pull.Forge = Must(forge.New(forge.Config{Kind: "Gitea", URL: pull.CloneURL, Token: gitea.Token}))
	spec := v1alpha1.ReviewRepositorySpec{
		URL: pull.CloneURL, Forge: "Gitea", SecretRef: p.Secret(ctx, map[string]string{"token": gitea.Token}),
		Triggers: &v1alpha1.Triggers{Debounce: &metav1.Duration{}, PollInterval: &metav1.Duration{Duration: time.Second}},
	}
	if hooks != "" {
		spec.Triggers.PollInterval, spec.Triggers.WebhookSecretRef = nil, p.Secret(ctx, map[string]string{"secret": pull.Secret})
	}
	for _, edit := range edits {
		edit(&spec)
	}
	if pull.Name = p.Register(ctx, spec); hooks != "" {
		Expect(pull.AddWebhook(ctx, hooks+"/hooks/"+p.Namespace+"/"+pull.Name, pull.Secret)).To(Succeed())
	}
	return pull
}

// Open proposes a change.
func (p *Pull) Open(ctx SpecContext, change harness.Files) {
	GinkgoHelper()
	p.Head = Must(p.As(harness.Author).Commit(ctx, "main", Branch, "Change the shop", change))
	p.Number = Must(p.As(harness.Author).OpenPullRequest(ctx, Branch, "Change the shop"))
}

// Push adds a commit to the pull request.
func (p *Pull) Push(ctx SpecContext, change harness.Files) {
	GinkgoHelper()
	p.Head = Must(p.As(harness.Author).Commit(ctx, Branch, Branch, "Go on", change))
}

// Status gives the state and the words of Assay's status on the head.
func (p *Pull) Status(ctx SpecContext) string {
	GinkgoHelper()
	for _, status := range Must(p.Forge.Statuses(ctx, p.Head)) {
		if publish.IsOwnStatus(status.Name) {
			return string(status.State) + ": " + status.Description
		}
	}
	return ""
}

// AwaitStatus waits for a status that starts so.
func (p *Pull) AwaitStatus(ctx SpecContext, prefix string) {
	GinkgoHelper()
	Eventually(ctx, p.Status).WithPolling(200 * time.Millisecond).Should(HavePrefix(prefix))
}

// Said returns Assay's comments of one kind: summary, finding or reply.
func (p *Pull) Said(ctx SpecContext, kind string) []string {
	GinkgoHelper()
	var bodies []string
	for _, comment := range Must(p.Forge.Comments(ctx, p.Number)) {
		if marker, _, _ := strings.Cut(comment.Body, "\n"); comment.Ours && strings.Contains(marker, "kind="+kind) {
			bodies = append(bodies, comment.Body)
		}
	}
	return bodies
}

// Command comments as a user, and returns Assay's answer.
func (p *Pull) Command(ctx SpecContext, user, command string) string {
	GinkgoHelper()
	before := len(p.Said(ctx, "reply"))
	Expect(p.As(user).Say(ctx, p.Number, command)).To(Succeed())
	Eventually(ctx, p.Said).WithArguments("reply").WithPolling(200 * time.Millisecond).Should(HaveLen(before + 1))
	_, answer, _ := strings.Cut(p.Said(ctx, "reply")[before], "\n\n")
	return strings.TrimSpace(answer)
}

var dismissal = regexp.MustCompile(`/assay dismiss (\w+) `)

// ID reads off the page what people call the finding with that title.
func (p *Pull) ID(ctx SpecContext, title string) string {
	GinkgoHelper()
	for _, body := range slices.Concat(p.Said(ctx, "finding"), p.Said(ctx, "summary")) {
		if _, rest, found := strings.Cut(body, title); found {
			return dismissal.FindStringSubmatch(rest)[1]
		}
	}
	Fail("No comment shows " + title)
	return ""
}

// Runs lists the project's runs.
func (p *Project) Runs(ctx SpecContext) []v1alpha1.ReviewRun {
	GinkgoHelper()
	var list v1alpha1.ReviewRunList
	Expect(p.cluster.List(ctx, &list, client.InNamespace(p.Namespace))).To(Succeed())
	return list.Items
}

// Run waits for a run that a trigger started for the present head.
func (p *Pull) Run(ctx SpecContext) *Run {
	GinkgoHelper()
	var found []v1alpha1.ReviewRun
	Eventually(ctx, p.project.Runs).Should(ContainElement(HaveField("Spec.Trigger", HaveValue(HaveField("Head", p.Head))), &found))
	return &Run{&found[0], p.project.cluster}
}

// Converse plays a whole pull request: comments, a push, a dismissal, a fix and an approval.
func Converse(ctx SpecContext, p *Project, pull *Pull) {
	const migration = "db/migrations/002_drop_orders.sql"
	p.Model.Add(ReportBug, ReportFalseAlarm)
	change := harness.Files{migration: "DROP TABLE orders;\n"}
	maps.Copy(change, BuggyChange)
	maps.Copy(change, GuardedChange)

	By("opening it")
	pull.Open(ctx, change)
	pull.AwaitStatus(ctx, "pending: Needs a human: 3 things")
	Expect(pull.Said(ctx, "finding")).To(HaveLen(3))
	Eventually(ctx, pull.Run(ctx).Findings).Should(HaveEach(HaveField("Status.Placement", HaveValue(HaveField("Place", "Inline")))))

	By("pushing a line above a finding")
	pull.Push(ctx, harness.Files{"cart/sum.go": "// Package cart adds up.\n" + BuggyChange["cart/sum.go"]})
	pull.AwaitStatus(ctx, "pending: Needs a human: 3 things")
	Expect(pull.Said(ctx, "finding")).To(HaveLen(3))
	Expect(pull.Run(ctx).Status.Coverage.Reused).To(BeEquivalentTo(2))

	By("dismissing by comment")
	dismiss := "/assay dismiss " + pull.ID(ctx, "Division by zero") + " The guard is just above."
	Expect(pull.Command(ctx, harness.Author, dismiss)).To(ContainSubstring("takes a maintainer"))
	Expect(pull.Command(ctx, harness.Maintainer, dismiss)).To(Equal("Dismissed."))
	pull.AwaitStatus(ctx, "pending: Needs a human: 2 things")

	By("fixing the bug")
	pull.Push(ctx, harness.Files{"cart/sum.go": strings.Replace(BuggyChange["cart/sum.go"], "<=", "<", 1)})
	pull.AwaitStatus(ctx, "pending: Needs a human: 1 thing")
	Expect(pull.Said(ctx, "finding")).To(ConsistOf(ContainSubstring("**Fixed:**"), ContainSubstring("**Dismissed:**"), ContainSubstring("always needs a human")))

	By("approving")
	Expect(pull.Command(ctx, harness.Author, "/assay approve")).To(ContainSubstring("other than the author"))
	Expect(pull.Command(ctx, harness.Maintainer, "/assay approve")).To(Equal("Approved."))
	pull.AwaitStatus(ctx, "success: Approved by maintainer")

	By("keeping the approval while its code stands, and no longer")
	pull.Push(ctx, CleanChange)
	pull.AwaitStatus(ctx, "success: Approved by maintainer")
	pull.Push(ctx, harness.Files{migration: "DROP TABLE orders;\nDROP TABLE users;\n"})
	pull.AwaitStatus(ctx, "pending: Needs a human")
	Expect(pull.Said(ctx, "summary")).To(HaveLen(1))
}
