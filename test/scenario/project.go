// Package scenario is the vocabulary of the Ginkgo suites that run reviews, on
// envtest and on a real cluster:
//
//	p := newProject(ctx, scenario.ReportBug)
//	p.Configure(ctx)
//	r := p.Review(ctx, scenario.BuggyChange)
//	r.Await(ctx, scenario.OpenGate("verdict"))
package scenario

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
)

const (
	// ModelName is the only model that a project's endpoint serves.
	ModelName = "scripted"
	// Branch holds the change. It has a slash, which no label or object name may.
	Branch = "feature/change"
)

// Proposer serves a public repository with the Shop on main and the change on Branch, and returns its URL.
type Proposer func(ctx SpecContext, change harness.Files) string

// Project is one spec's own namespace and model.
type Project struct {
	Namespace string
	Model     *fakemodel.Server
	ModelURL  string
	ModelKey  string

	cluster *harness.Cluster
	propose Proposer
}

// NewProject makes a namespace, which is the caller's to delete, and serves a model until the spec ends.
func NewProject(ctx SpecContext, cluster *harness.Cluster, propose Proposer, script ...fakemodel.Rule) *Project {
	GinkgoHelper()
	p := &Project{Namespace: "test-" + RandomName(), ModelKey: rand.Text(), cluster: cluster, propose: propose}
	p.Model = fakemodel.New(fakemodel.Config{Rules: script, APIKey: p.ModelKey, Models: []string{ModelName}})
	server := &httptest.Server{Listener: Must(cluster.Listen(ctx)), Config: &http.Server{Handler: p.Model}}
	server.Start()
	// Unlike that of httptest, this Close does not wait for held replies.
	DeferCleanup(server.Config.Close)
	p.ModelURL = server.URL + "/v1"

	Expect(cluster.Create(ctx, harness.RestrictedNamespace(p.Namespace))).To(Succeed())
	// Pods need this account, which a cluster makes a moment later and envtest never.
	Expect(client.IgnoreAlreadyExists(cluster.Create(ctx, &corev1.ServiceAccount{ObjectMeta: p.Meta("default")}))).To(Succeed())
	return p
}

// SetWaits sets how Eventually polls, and for how long Consistently watches.
func SetWaits(poll, quiet time.Duration) {
	SetDefaultEventuallyTimeout(harness.Patience)
	SetDefaultEventuallyPollingInterval(poll)
	SetDefaultConsistentlyDuration(quiet)
	SetDefaultConsistentlyPollingInterval(2 * poll)
	EnforceDefaultTimeoutsWhenUsingContexts()
}

// Must fails the spec on an error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// RandomName is fit for any object.
func RandomName() string { return strings.ToLower(rand.Text()[:8]) }

// Meta names an object in the project's namespace.
func (p *Project) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: p.Namespace, Name: name}
}

// Configure makes the default profile: the project's model and nothing else, but for the edits.
func (p *Project) Configure(ctx SpecContext, edits ...func(*v1alpha1.ReviewProfileSpec)) {
	GinkgoHelper()
	spec := v1alpha1.ReviewProfileSpec{Models: []v1alpha1.Model{{
		Name: "main", Provider: "OpenAI", Model: ModelName, URL: p.ModelURL,
		SecretRef: p.Secret(ctx, map[string]string{"apiKey": p.ModelKey}),
	}}}
	for _, edit := range edits {
		edit(&spec)
	}
	Expect(p.cluster.Create(ctx, &v1alpha1.ReviewProfile{ObjectMeta: p.Meta(v1alpha1.DefaultProfile), Spec: spec})).To(Succeed())
}

// Secret makes a Secret.
func (p *Project) Secret(ctx SpecContext, data map[string]string) *v1alpha1.SecretReference {
	GinkgoHelper()
	secret := &corev1.Secret{ObjectMeta: p.Meta(RandomName()), StringData: data}
	Expect(p.cluster.Create(ctx, secret)).To(Succeed())
	return &v1alpha1.SecretReference{Name: secret.Name}
}

// Register makes a ReviewRepository and returns its name.
func (p *Project) Register(ctx SpecContext, spec v1alpha1.ReviewRepositorySpec) string {
	GinkgoHelper()
	repository := &v1alpha1.ReviewRepository{ObjectMeta: p.Meta(RandomName()), Spec: spec}
	Expect(p.cluster.Create(ctx, repository)).To(Succeed())
	return repository.Name
}

// User returns the client of a user who has the ClusterRole in this namespace, and no other.
func (p *Project) User(ctx SpecContext, name, role string) client.Client {
	GinkgoHelper()
	Expect(p.cluster.Create(ctx, &rbacv1.RoleBinding{
		ObjectMeta: p.Meta(name),
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	})).To(Succeed())
	Eventually(ctx, func() bool { return p.May(ctx, name, "get reviewruns") }).Should(BeTrue())
	return Must(p.cluster.As(name))
}

// May asks the API server about an action of the form "VERB RESOURCE[/SUBRESOURCE]".
func (p *Project) May(ctx SpecContext, user, action string) bool {
	GinkgoHelper()
	attributes := &authorizationv1.ResourceAttributes{Namespace: p.Namespace, Group: v1alpha1.GroupVersion.Group}
	attributes.Verb, attributes.Resource, _ = strings.Cut(action, " ")
	attributes.Resource, attributes.Subresource, _ = strings.Cut(attributes.Resource, "/")
	question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: attributes}}
	Expect(p.cluster.Create(ctx, question)).To(Succeed())
	return question.Status.Allowed
}

// Propose serves a change, and returns the spec of a run that reviews it.
func (p *Project) Propose(ctx SpecContext, change harness.Files) v1alpha1.ReviewRunSpec {
	GinkgoHelper()
	return v1alpha1.ReviewRunSpec{URL: p.propose(ctx, change), Base: "main", Head: Branch}
}

// Review applies a run for a change to a new public repository.
func (p *Project) Review(ctx SpecContext, change harness.Files) *Run {
	GinkgoHelper()
	return p.Apply(ctx, p.Propose(ctx, change))
}

// Apply creates a run.
func (p *Project) Apply(ctx SpecContext, spec v1alpha1.ReviewRunSpec) *Run {
	GinkgoHelper()
	return p.ApplyAs(ctx, "review-"+RandomName(), spec)
}

// ApplyAs creates a run of that name.
func (p *Project) ApplyAs(ctx SpecContext, name string, spec v1alpha1.ReviewRunSpec) *Run {
	GinkgoHelper()
	r := &Run{&v1alpha1.ReviewRun{ObjectMeta: p.Meta(name), Spec: spec}, p.cluster}
	Expect(p.cluster.Create(ctx, r.ReviewRun)).To(Succeed())
	return r
}

// AwaitCalls waits until the model has been asked that often.
func (p *Project) AwaitCalls(ctx SpecContext, count int) {
	GinkgoHelper()
	Eventually(ctx, func() int { return len(p.Model.Requests()) }).Should(Equal(count), "calls to the model")
}
