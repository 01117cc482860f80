//go:build e2e

// Package e2e runs Assay's chart and image on a real cluster, against a real
// Gitea. Only the model is a double. `make e2e` runs it.
package e2e

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/scenario"
)

var (
	cluster *harness.Cluster
	gitea   *harness.Gitea
)

func TestE2E(t *testing.T) {
	RegisterFailHandler(Fail)
	// Two seconds are enough for a pod to start, had the manager wrongly asked for one.
	scenario.SetWaits(100*time.Millisecond, 2*time.Second)
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	cluster = scenario.Must(harness.Connect(ctx))
	if !keeping() {
		DeferCleanup(cluster.Uninstall)
	}
	gitea = scenario.Must(cluster.StartGitea(ctx, GinkgoT().TempDir()))
	DeferCleanup(gitea.Stop)
	if err := cluster.Install(ctx); err != nil {
		describe(ctx, harness.ManagerNamespace, "deployments,pods,events")
		Fail(err.Error())
	}
})

// keeping reports whether the release, and the namespaces of failed specs, stay to be looked at.
func keeping() bool { return os.Getenv("KEEP_CLUSTER") != "" }

func newProject(ctx SpecContext, script ...fakemodel.Rule) *scenario.Project {
	GinkgoHelper()
	public := func(ctx SpecContext, change harness.Files) string {
		return propose(ctx, harness.Public, change).CloneURL
	}
	p := scenario.NewProject(ctx, cluster, public, script...)
	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			describe(ctx, p.Namespace, "reviewruns,reviewfindings,reviewprofiles,reviewrepositories,jobs,pods,events")
			if keeping() {
				return
			}
		}
		Expect(client.IgnoreNotFound(cluster.Delete(ctx, harness.RestrictedNamespace(p.Namespace)))).To(Succeed())
	})
	return p
}

// propose makes a repository that has the shop on main and the change on its branch.
func propose(ctx SpecContext, visibility harness.Visibility, change harness.Files) *harness.Repository {
	GinkgoHelper()
	repository := scenario.Must(gitea.CreateRepository(ctx, scenario.RandomName(), visibility, scenario.Shop))
	scenario.Must(repository.Commit(ctx, "main", scenario.Branch, "Change the shop", change))
	return repository
}

func byURL(repository *harness.Repository) v1alpha1.ReviewRunSpec {
	return v1alpha1.ReviewRunSpec{URL: repository.CloneURL, Base: "main", Head: scenario.Branch}
}

func byName(repository string) v1alpha1.ReviewRunSpec {
	return v1alpha1.ReviewRunSpec{Repository: repository, Base: "main", Head: scenario.Branch}
}

// describe puts a namespace's objects and logs into the report of a failure.
func describe(ctx SpecContext, namespace, kinds string) {
	for _, args := range [][]string{
		{"get", kinds, "--output=wide"},
		{"get", "reviewruns", `--output=jsonpath={range .items[*]}{.status}{"\n"}{end}`},
		{"logs", "--selector=assay.dev/run", "--prefix", "--tail=20"},
		{"logs", "deployment/assay-manager", "--namespace", harness.ManagerNamespace, "--tail=20"},
	} {
		out, err := harness.Run(ctx, "kubectl", append([]string{"--namespace", namespace}, args...)...)
		GinkgoWriter.Println(out)
		if err != nil {
			GinkgoWriter.Println(err)
		}
	}
}
