package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

type flags struct {
	namespace, service               string
	workerImage, workerPullPolicy    string
	workerAPI, healthProbes, metrics string
	webhooks                         string
	storeDir                         string
	storeSize                        resource.QuantityValue
	maxActiveRuns                    int
	maxPerNamespace                  int
	watched, allowedHosts            []string
	gracePeriod                      time.Duration
	leaderElect                      bool
	logging                          zap.Options
}

func parseFlags() *flags {
	f := &flags{namespace: os.Getenv("POD_NAMESPACE"), storeSize: resource.QuantityValue{Quantity: resource.MustParse("2Gi")}}
	flag.StringVar(&f.service, "service-name", "assay", "The Service in the manager's namespace whose port 443 leads to the worker API.")
	flag.StringVar(&f.workerImage, "worker-image", "", "The image of the Jobs: the manager's own.")
	flag.StringVar(&f.workerPullPolicy, "worker-image-pull-policy", string(corev1.PullIfNotPresent), "The pull policy of that image.")
	flag.StringVar(&f.workerAPI, "worker-api-bind-address", ":8443", "Where the worker API listens.")
	flag.StringVar(&f.webhooks, "webhook-bind-address", ":8082", "Where the forges' webhooks are received.")
	flag.StringVar(&f.healthProbes, "health-probe-bind-address", ":8081", "Where /healthz and /readyz listen.")
	flag.StringVar(&f.metrics, "metrics-bind-address", ":8080", "Where /metrics listens, or 0 for nowhere.")
	flag.StringVar(&f.storeDir, "store-dir", "/store", "The directory that caches evidence and model replies.")
	flag.Var(&f.storeSize, "store-size", "The most that the store holds.")
	flag.IntVar(&f.maxActiveRuns, "max-active-runs", 20, "The most runs that have Jobs at once. Others are queued.")
	flag.IntVar(&f.maxPerNamespace, "max-active-runs-per-namespace", 0, "The most of those in one namespace, or 0 for no such limit.")
	flag.Func("watch-namespace", "A namespace to serve beside the manager's own; may be repeated. With none, it serves all.", func(name string) error {
		f.watched = append(f.watched, name, f.namespace)
		return nil
	})
	flag.Func("allowed-host", "A glob of the hosts that repositories may be on; may be repeated. With none, any will do.", func(glob string) error {
		f.allowedHosts = append(f.allowedHosts, glob)
		_, err := path.Match(glob, "")
		return err
	})
	flag.DurationVar(&f.gracePeriod, "grace-period", 5*time.Minute, "How long a run waits for a missing profile, Secret, image or node before it fails.")
	flag.BoolVar(&f.leaderElect, "leader-elect", true, "Act only while holding the lease. Turn it off only for a single process.")
	f.logging.BindFlags(flag.CommandLine)
	flag.Parse()
	return f
}

func (f *flags) validate() error {
	policies := []corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}
	switch {
	case f.namespace == "":
		return errors.New("set POD_NAMESPACE to the manager's namespace")
	case f.workerImage == "":
		return errors.New("set --worker-image")
	case !slices.Contains(policies, corev1.PullPolicy(f.workerPullPolicy)):
		return fmt.Errorf("--worker-image-pull-policy must be one of %v", policies)
	case f.maxActiveRuns < 1 || f.gracePeriod <= 0 || f.storeSize.Sign() <= 0:
		return errors.New("--max-active-runs, --grace-period and --store-size must be above 0")
	}
	return nil
}
