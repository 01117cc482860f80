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
	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/test/e2e/harness"
)

var (
	cluster *harness.Cluster
	gitea   *harness.Gitea
)

func TestE2E(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(harness.Patience)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	// Long enough for a pod to start, had the manager wrongly asked for one.
	SetDefaultConsistentlyDuration(2 * time.Second)
	SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	EnforceDefaultTimeoutsWhenUsingContexts()
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	cluster = must(harness.Connect(ctx))
	if !keeping() {
		DeferCleanup(cluster.Uninstall)
	}
	gitea = must(cluster.StartGitea(ctx, GinkgoT().TempDir()))
	DeferCleanup(gitea.Stop)
	if err := cluster.Install(ctx); err != nil {
		describe(ctx, harness.ManagerNamespace, "deployments,pods,events")
		Fail(err.Error())
	}
})

// keeping reports whether the release, and the namespaces of failed specs, stay to be looked at.
func keeping() bool { return os.Getenv("KEEP_CLUSTER") != "" }

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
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
