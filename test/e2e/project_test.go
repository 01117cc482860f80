//go:build e2e

package e2e

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"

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
	modelName = "scripted"
	// branch has a slash, which no label or object name may.
	branch = "feature/change"
)

// project is one spec's own namespace and model.
type project struct {
	namespace string
	model     *fakemodel.Server
	modelURL  string
	modelKey  string
}

func newProject(ctx SpecContext, script ...fakemodel.Rule) *project {
	GinkgoHelper()
	p := &project{namespace: "e2e-" + randomName(), modelKey: rand.Text()}
	p.model = fakemodel.New(fakemodel.Config{Rules: script, APIKey: p.modelKey, Models: []string{modelName}})
	server := &httptest.Server{Listener: must(cluster.Listen(ctx)), Config: &http.Server{Handler: p.model}}
	server.Start()
	// Unlike that of httptest, this Close does not wait for held replies.
	DeferCleanup(server.Config.Close)
	p.modelURL = server.URL + "/v1"

	namespace := harness.RestrictedNamespace(p.namespace)
	Expect(cluster.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			describe(ctx, p.namespace, "assay,jobs,pods,events")
			if keeping() {
				return
			}
		}
		Expect(cluster.Delete(ctx, namespace)).To(Succeed())
	})
	Eventually(ctx, func() error {
		return cluster.Get(ctx, client.ObjectKey{Namespace: p.namespace, Name: "default"}, &corev1.ServiceAccount{})
	}).Should(Succeed())
	return p
}

func randomName() string { return strings.ToLower(rand.Text()[:8]) }

func (p *project) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: p.namespace, Name: name}
}

// configure makes the default profile: the project's model and nothing else, but for the edits.
func (p *project) configure(ctx SpecContext, edits ...func(*v1alpha1.ReviewProfileSpec)) {
	GinkgoHelper()
	spec := v1alpha1.ReviewProfileSpec{Models: []v1alpha1.Model{{
		Name: "main", Provider: "OpenAI", Model: modelName, URL: p.modelURL,
		SecretRef: p.secret(ctx, map[string]string{"apiKey": p.modelKey}),
	}}}
	for _, edit := range edits {
		edit(&spec)
	}
	Expect(cluster.Create(ctx, &v1alpha1.ReviewProfile{ObjectMeta: p.meta(v1alpha1.DefaultProfile), Spec: spec})).To(Succeed())
}

func (p *project) secret(ctx SpecContext, data map[string]string) *v1alpha1.SecretReference {
	GinkgoHelper()
	secret := &corev1.Secret{ObjectMeta: p.meta(randomName()), StringData: data}
	Expect(cluster.Create(ctx, secret)).To(Succeed())
	return &v1alpha1.SecretReference{Name: secret.Name}
}

// register makes a ReviewRepository and returns its name.
func (p *project) register(ctx SpecContext, spec v1alpha1.ReviewRepositorySpec) string {
	GinkgoHelper()
	repository := &v1alpha1.ReviewRepository{ObjectMeta: p.meta(randomName()), Spec: spec}
	Expect(cluster.Create(ctx, repository)).To(Succeed())
	return repository.Name
}

// user returns the client of a user who has the ClusterRole in this namespace, and no other.
func (p *project) user(ctx SpecContext, name, role string) client.Client {
	GinkgoHelper()
	Expect(cluster.Create(ctx, &rbacv1.RoleBinding{
		ObjectMeta: p.meta(name),
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	})).To(Succeed())
	Eventually(ctx, func() bool { return p.may(ctx, name, "get reviewruns") }).Should(BeTrue())
	return must(cluster.As(name))
}

// may asks the API server about an action of the form "VERB RESOURCE[/SUBRESOURCE]".
func (p *project) may(ctx SpecContext, user, action string) bool {
	GinkgoHelper()
	attributes := &authorizationv1.ResourceAttributes{Namespace: p.namespace, Group: v1alpha1.GroupVersion.Group}
	attributes.Verb, attributes.Resource, _ = strings.Cut(action, " ")
	attributes.Resource, attributes.Subresource, _ = strings.Cut(attributes.Resource, "/")
	question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: attributes}}
	Expect(cluster.Create(ctx, question)).To(Succeed())
	return question.Status.Allowed
}

// review applies a run for a change to a new public repository.
func (p *project) review(ctx SpecContext, change harness.Files) *run {
	GinkgoHelper()
	return p.apply(ctx, byURL(propose(ctx, harness.Public, change)))
}

func (p *project) apply(ctx SpecContext, spec v1alpha1.ReviewRunSpec) *run {
	GinkgoHelper()
	r := &run{&v1alpha1.ReviewRun{ObjectMeta: p.meta("review-" + randomName()), Spec: spec}}
	Expect(cluster.Create(ctx, r.ReviewRun)).To(Succeed())
	return r
}

// awaitCalls waits until the model has been asked that often.
func (p *project) awaitCalls(ctx SpecContext, count int) {
	GinkgoHelper()
	Eventually(ctx, func() int { return len(p.model.Requests()) }).Should(Equal(count), "calls to the model")
}

// propose makes a repository that has the shop on main and the change on branch.
func propose(ctx SpecContext, visibility harness.Visibility, change harness.Files) *harness.Repository {
	GinkgoHelper()
	repository := must(gitea.CreateRepository(ctx, randomName(), visibility, shop))
	must(repository.Commit(ctx, "main", branch, "Change the shop", change))
	return repository
}

func byURL(repository *harness.Repository) v1alpha1.ReviewRunSpec {
	return v1alpha1.ReviewRunSpec{URL: repository.CloneURL, Base: "main", Head: branch}
}

func byName(repository string) v1alpha1.ReviewRunSpec {
	return v1alpha1.ReviewRunSpec{Repository: repository, Base: "main", Head: branch}
}
