package controller_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/gittest"
	"assay.dev/assay/test/scenario"
)

const configDir = "../../config"

var (
	environment *envtest.Environment
	cluster     *harness.Cluster
	manager     *testManager
	gitea       *harness.Gitea
	kubelet     *testKubelet
)

// TestLifecycles runs the controllers and the worker API against a real API server,
// with the role and the admission policies that are shipped.
func TestLifecycles(t *testing.T) {
	RegisterFailHandler(Fail)
	scenario.SetWaits(25*time.Millisecond, 300*time.Millisecond)
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "Controllers")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	Expect(v1alpha1.AddToScheme(scheme.Scheme)).To(Succeed())
	environment = &envtest.Environment{
		CRDDirectoryPaths: []string{filepath.Join(configDir, "crd", "bases"), "testdata"},
		CRDInstallOptions: envtest.CRDInstallOptions{MaxTime: harness.Patience},
		// `make test` installs them here. KUBEBUILDER_ASSETS overrides it.
		BinaryAssetsDirectory:    scenario.Must(filepath.Abs("../../.cache/tools/bin")),
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: harness.Patience,
		ControlPlaneStopTimeout:  harness.Patience,
	}
	environment.ControlPlane.GetAPIServer().Configure().Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	config := scenario.Must(environment.Start())
	DeferCleanup(environment.Stop)
	cluster = scenario.Must(harness.NewCluster(ctx, config, "127.0.0.1"))

	for _, namespace := range []string{"system", harness.ManagerNamespace} {
		Expect(cluster.Create(ctx, harness.RestrictedNamespace(namespace))).To(Succeed())
	}
	kubectl(ctx, "apply", "--validate=false", "-f", configDir+"/rbac/role.yaml", "-f", configDir+"/rbac/editor_role.yaml", "-f", configDir+"/rbac/approver_role.yaml")
	installPolicies(ctx)

	manager = newTestManager(managerConfig(ctx, config))
	kubelet = startKubelet(config)
	GinkgoT().Setenv("PATH", environment.BinaryAssetsDirectory+":"+os.Getenv("PATH"))
	gitea = scenario.Must(cluster.StartGitea(ctx, GinkgoT().TempDir()))
	DeferCleanup(gitea.Stop)
})

func managerConfig(ctx context.Context, admin *rest.Config) *rest.Config {
	const name = "assay-manager"
	Expect(cluster.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	})).To(Succeed())
	return scenario.Must(environment.AddUser(envtest.User{Name: name}, admin)).Config()
}

func kubectl(ctx context.Context, args ...string) {
	GinkgoHelper()
	home := scenario.Must(os.MkdirTemp("", "kubectl")) // it also runs in clean-ups, which may register none
	defer os.RemoveAll(home)
	kubeconfig := filepath.Join(home, "kubeconfig")
	Expect(os.WriteFile(kubeconfig, environment.KubeConfig, 0o600)).To(Succeed())
	scenario.Must(harness.Run(ctx, environment.ControlPlane.KubectlPath, append(args, "--kubeconfig", kubeconfig, "--cache-dir", home)...))
}

func installPolicies(ctx context.Context) {
	GinkgoHelper()
	// The one that AwaitPolicy probes goes last.
	kubectl(ctx, "apply", "--validate=false", "-f", configDir+"/policy/provenance.yaml", "-f", configDir+"/policy/triage.yaml", "-f", configDir+"/policy/approvals.yaml")
	Expect(cluster.AwaitPolicy(ctx)).To(Succeed())
}

func newProject(ctx SpecContext, script ...fakemodel.Rule) *scenario.Project {
	GinkgoHelper()
	p := scenario.NewProject(ctx, cluster, propose, script...)
	// Nothing here empties a deleted namespace, and a run that is left would keep its place in the queue.
	DeferCleanup(func(ctx SpecContext) {
		Expect(cluster.DeleteAllOf(ctx, &v1alpha1.ReviewRepository{}, client.InNamespace(p.Namespace))).To(Succeed())
		Expect(cluster.DeleteAllOf(ctx, &v1alpha1.ReviewRun{}, client.InNamespace(p.Namespace))).To(Succeed())
	})
	return p
}

func propose(_ SpecContext, change harness.Files) string {
	repository := gittest.New(GinkgoT())
	commit := func(files harness.Files) {
		for path, content := range files {
			repository.Write(path, content)
		}
		repository.Commit("Change the shop")
	}
	commit(scenario.Shop)
	repository.Branch(scenario.Branch)
	commit(change)
	return repository.Serve(gittest.Options{}).URL
}

// held returns a run whose only slice waits for the model, until it is told to release "reviews".
func held(ctx SpecContext, p *scenario.Project, change harness.Files) *scenario.Run {
	GinkgoHelper()
	calls := len(p.Model.Requests())
	p.Model.Add(scenario.HoldReviews)
	r := p.Review(ctx, change)
	p.AwaitCalls(ctx, calls+1)
	r.Await(ctx, scenario.In(v1alpha1.PhaseReviewing, "Reviewing"))
	return r
}
