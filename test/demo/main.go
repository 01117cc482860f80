// Command demo reviews a sample pull request in the cluster of hack/cluster.sh,
// and leaves its servers running there. `make demo` runs it.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
)

var (
	//go:embed testdata/base/stock.go
	base string
	//go:embed testdata/head/stock.go
	head string
)

const farewell = `
The cluster, the Jobs and Gitea are real; the model's replies are scripted. To look around:

  hack/cluster.sh exec bash
  kubectl describe reviewrun shop-1
  kubectl get reviewfindings -o yaml
  kubectl annotate reviewrun shop-1 approve.assay.dev/verdict=admin

To stop it all:

  hack/cluster.sh down
`

func main() {
	if err := demo(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	fmt.Print(farewell)
}

func demo(ctx context.Context) error {
	dir := os.Getenv("CLUSTER_DIR")
	if dir == "" {
		return errors.New("this runs inside the cluster of hack/cluster.sh; use `make demo`")
	}
	if dir = filepath.Join(dir, "demo"); os.Mkdir(dir, 0o700) != nil {
		return fmt.Errorf("%s cannot be made; `make demo` starts afresh", dir)
	}
	cluster, err := harness.Connect(ctx)
	if err != nil {
		return err
	}
	fmt.Println("Installing the chart.")
	if err := cluster.Install(ctx); err != nil {
		return err
	}
	fmt.Println("Starting a model and Gitea, and opening a pull request.")
	profile, modelErr := serveModel(ctx, cluster, dir)
	change, changeErr := proposeChange(ctx, cluster, dir)
	if err := errors.Join(modelErr, changeErr); err != nil {
		return err
	}
	for _, object := range append([]client.Object{profile}, change...) {
		if err := cluster.Create(ctx, object); err != nil {
			return err
		}
	}
	return show(ctx)
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}
}

// serveModel returns the profile that uses the model.
func serveModel(ctx context.Context, cluster *harness.Cluster, dir string) (client.Object, error) {
	address, err := cluster.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	_, err = harness.Serve(ctx, dir, address, filepath.Join(cluster.Root, "bin", "fakemodel"),
		"-listen", address.String(), "-script", filepath.Join(cluster.Root, "test", "demo", "testdata", "script.json"))
	return &v1alpha1.ReviewProfile{ObjectMeta: named(v1alpha1.DefaultProfile), Spec: v1alpha1.ReviewProfileSpec{
		Models: []v1alpha1.Model{{Name: "main", Provider: "OpenAI", Model: "scripted", URL: fmt.Sprintf("http://%s/v1", address)}},
	}}, err
}

// proposeChange opens a pull request, and returns the objects that have it reviewed.
func proposeChange(ctx context.Context, cluster *harness.Cluster, dir string) ([]client.Object, error) {
	gitea, err := cluster.StartGitea(ctx, dir)
	if err != nil {
		return nil, err
	}
	repository, err := gitea.CreateRepository(ctx, "shop", harness.Private, harness.Files{"stock.go": base})
	if err != nil {
		return nil, err
	}
	const title = "Take items off a shelf"
	if _, err := repository.Commit(ctx, "main", "take", title, harness.Files{"stock.go": head}); err != nil {
		return nil, err
	}
	number, err := repository.OpenPullRequest(ctx, "take", title)
	return []client.Object{
		&corev1.Secret{ObjectMeta: named("shop-bot"), StringData: map[string]string{"token": gitea.Token}},
		&v1alpha1.ReviewRepository{ObjectMeta: named("shop"), Spec: v1alpha1.ReviewRepositorySpec{
			URL: repository.CloneURL, Forge: "Gitea", SecretRef: &v1alpha1.SecretReference{Name: "shop-bot"},
		}},
		&v1alpha1.ReviewRun{ObjectMeta: named("shop-1"), Spec: v1alpha1.ReviewRunSpec{Repository: "shop", PullRequest: number}},
	}, err
}

// show prints the review, or how far it got.
func show(ctx context.Context) error {
	_, waitErr := harness.Run(ctx, "kubectl", "wait", "reviewrun/shop-1",
		"--for=jsonpath={.status.phase}=AwaitingApproval", "--timeout="+harness.Patience.String())
	for _, kind := range []string{"reviewruns", "jobs", "reviewfindings"} {
		table, err := harness.Run(ctx, "kubectl", "get", kind)
		if err != nil {
			return err
		}
		fmt.Printf("\n$ kubectl get %s\n%s\n", kind, table)
	}
	return waitErr
}
