// Package harness sets up what the end-to-end suite and the demo run against:
// Assay's chart in a real cluster, and a real Gitea that pods can reach.
// It runs from anywhere in the checkout, with helm and gitea on PATH.
package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"assay.dev/assay/api/v1alpha1"
)

// ManagerNamespace is where the chart is installed.
const ManagerNamespace = "assay-system"

// Patience bounds every wait. It is long because CI machines are small and busy.
const Patience = 2 * time.Minute

// ManagerLabels select the manager's pods.
var ManagerLabels = client.MatchingLabels{"app.kubernetes.io/name": "assay", "app.kubernetes.io/component": "manager"}

// Cluster is an administrator's connection to the cluster of KUBECONFIG.
type Cluster struct {
	client.Client
	// HostIP is the address at which pods reach this machine.
	HostIP string
	// Root is the top of the checkout.
	Root string

	config *rest.Config
	pods   kubernetes.Interface
}

// Connect refuses to run without HOST_IP, so that a stray `go test` never
// installs anything into whichever cluster is current.
func Connect(ctx context.Context) (*Cluster, error) {
	hostIP := os.Getenv("HOST_IP")
	if net.ParseIP(hostIP) == nil {
		return nil, errors.New("HOST_IP must be the address at which pods reach this machine; run `make e2e`, or see CONTRIBUTING.md")
	}
	current, err := config.GetConfig()
	if err != nil {
		return nil, err
	}
	return NewCluster(ctx, current, hostIP)
}

// NewCluster connects to the cluster of that configuration.
func NewCluster(ctx context.Context, config *rest.Config, hostIP string) (*Cluster, error) {
	module, err := Run(ctx, "go", "env", "GOMOD")
	if err != nil {
		return nil, err
	}
	c := &Cluster{HostIP: hostIP, Root: filepath.Dir(module), config: config}
	if c.pods, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	c.Client, err = c.As("")
	return c, err
}

// As returns a client that acts as the user, or as the administrator for none.
func (c *Cluster) As(user string) (client.Client, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	impersonating := rest.CopyConfig(c.config)
	impersonating.Impersonate.UserName = user
	return client.New(impersonating, client.Options{Scheme: scheme})
}

// RestrictedNamespace describes a namespace in which PodSecurity is at its strictest.
func RestrictedNamespace(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: name, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
}

// Install installs or upgrades the chart with the image that IMAGE names, and
// returns once it works. Each setting is an argument for helm's --set.
func (c *Cluster) Install(ctx context.Context, settings ...string) error {
	if err := c.Create(ctx, RestrictedNamespace(ManagerNamespace)); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	image := cmp.Or(os.Getenv("IMAGE"), "localhost/assay:dev")
	colon := strings.LastIndex(image, ":")
	if colon < 0 {
		return fmt.Errorf("IMAGE must be REPOSITORY:TAG, not %q", image)
	}
	args := []string{
		"upgrade", "--install", "assay", filepath.Join(c.Root, "charts", "assay"), "--namespace", ManagerNamespace,
		"--reset-values", "--wait", "--timeout", Patience.String(),
		"--set-string", "image.repository=" + image[:colon] + ",image.tag=" + image[colon+1:],
		// The tag stays the same from build to build, so only this replaces a running manager.
		"--set-string", fmt.Sprintf("podAnnotations.installed=%d", time.Now().UnixNano()),
	}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	if _, err := Run(ctx, "helm", args...); err != nil {
		return err
	}
	return c.AwaitPolicy(ctx)
}

// Uninstall removes the release.
func (c *Cluster) Uninstall(ctx context.Context) error {
	_, err := Run(ctx, "helm", "uninstall", "assay", "--namespace", ManagerNamespace, "--ignore-not-found", "--wait")
	return err
}

// AwaitPolicy waits out the second or so that the API server takes to load a policy.
func (c *Cluster) AwaitPolicy(ctx context.Context) error {
	var answer error
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, Patience, true, func(ctx context.Context) (bool, error) {
		answer = c.Create(ctx, &v1alpha1.ReviewRun{
			ObjectMeta: metav1.ObjectMeta{
				Name: "probe", Namespace: ManagerNamespace, Annotations: map[string]string{v1alpha1.ApprovePrefix + "verdict": "nobody"},
			},
			Spec: v1alpha1.ReviewRunSpec{Repository: "probe", PullRequest: 1},
		}, client.DryRunAll)
		return apierrors.IsForbidden(answer), nil
	})
	if err != nil {
		return fmt.Errorf("the approval policy did not come into force: %w", errors.Join(err, answer))
	}
	return nil
}

// Logs returns what the matching pods have written, each under its name.
// A pod that has not started, or has just gone, has an error in place of its log.
func (c *Cluster) Logs(ctx context.Context, options ...client.ListOption) (string, error) {
	var pods corev1.PodList
	if err := c.List(ctx, &pods, options...); err != nil {
		return "", err
	}
	var all strings.Builder
	for _, pod := range pods.Items {
		log, err := c.pods.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(ctx)
		if err != nil {
			log = []byte(err.Error())
		}
		fmt.Fprintf(&all, "--- %s\n%s\n", pod.Name, log)
	}
	return all.String(), nil
}

// Run runs a program and returns its output, trimmed. An error holds its complaints.
func Run(ctx context.Context, program string, args ...string) (string, error) {
	return output(exec.CommandContext(ctx, program, args...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), err
}
