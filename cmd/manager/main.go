// Command manager runs Assay's controllers, its gateway and the API for workers.
package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/controller"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/operator"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/workerapi"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=system,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="",namespace=system,resources=events,verbs=create;patch

// webhookTimeout is as long as any forge waits for an answer.
const webhookTimeout = 10 * time.Second

func main() {
	f := parseFlags()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&f.logging)))
	klog.SetLogger(ctrl.Log)
	if err := run(ctrl.SetupSignalHandler(), f); err != nil {
		ctrl.Log.Error(err, "The manager stopped")
		os.Exit(1)
	}
}

func run(ctx context.Context, f *flags) error {
	if err := f.validate(); err != nil {
		return err
	}
	mgr, err := newManager(f)
	if err != nil {
		return err
	}
	blobs, err := store.Open(f.storeDir, f.storeSize.Value())
	if err != nil {
		return err
	}
	// The manager's own client reads from a cache that has not started.
	direct, err := client.New(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	host := f.service + "." + f.namespace + ".svc"
	certificate, err := workerapi.EnsureCertificate(ctx, direct, client.ObjectKey{Namespace: f.namespace, Name: f.service + "-tls"}, host)
	if err != nil {
		return err
	}

	worker := controller.Worker{Image: f.workerImage, PullPolicy: corev1.PullPolicy(f.workerPullPolicy), ManagerURL: "https://" + host, ManagerCA: certificate.PEM}
	tracer, err := newTracer(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tracer.Shutdown(context.WithoutCancel(ctx)) }() // it only loses the last spans
	handlers, err := operator.Setup(ctx, mgr, controller.Options{
		Store: blobs, Worker: worker, Clock: clock.RealClock{}, Tracer: tracer,
		MaxActiveRuns: f.maxActiveRuns, MaxPerNamespace: f.maxPerNamespace, GracePeriod: f.gracePeriod,
	}, credential.Policy{Namespace: f.namespace, AllowedHosts: f.allowedHosts})
	if err != nil {
		return err
	}
	webhooks := &http.Server{Addr: f.webhooks, Handler: handlers.Webhooks, ReadTimeout: webhookTimeout, WriteTimeout: webhookTimeout}
	err = errors.Join(
		mgr.Add(&workerapi.Listener{Address: f.workerAPI, Certificate: certificate, Handler: handlers.Workers}),
		mgr.Add(&manager.Server{Name: "webhooks", Server: webhooks, OnlyServeWhenLeader: true, ShutdownTimeout: new(webhookTimeout)}),
		watchHealth(mgr, f.storeDir),
	)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(f *flags) (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	cache, err := controller.CacheOptions(f.watched...)
	if err = errors.Join(err, v1alpha1.AddToScheme(scheme.Scheme)); err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Cache:                         cache,
		Metrics:                       metricsserver.Options{BindAddress: f.metrics},
		HealthProbeBindAddress:        f.healthProbes,
		LeaderElection:                f.leaderElect,
		LeaderElectionID:              f.service + ".assay.dev",
		LeaderElectionNamespace:       f.namespace,
		LeaderElectionReleaseOnCancel: true,
	})
}
