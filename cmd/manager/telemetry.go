package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"syscall"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"assay.dev/assay/internal/telemetry"
)

// newTracer exports only if the standard variables name an endpoint.
func newTracer(ctx context.Context) (*telemetry.Tracer, error) {
	if os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") == "" {
		return telemetry.NewTracer(sdktrace.WithSampler(sdktrace.NeverSample())), nil
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "assay")), resource.WithFromEnv())
	return telemetry.NewTracer(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service)), err
}

// watchHealth adds the gauges, and a check for each component: /readyz?verbose lists them.
func watchHealth(mgr ctrl.Manager, storeDir string) error {
	return errors.Join(
		metrics.Registry.Register(telemetry.Gauges{Runs: mgr.GetCache()}),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("cache", func(request *http.Request) error {
			ctx, cancel := context.WithTimeout(request.Context(), time.Second)
			defer cancel()
			if !mgr.GetCache().WaitForCacheSync(ctx) {
				return errors.New("the cache is not filled")
			}
			return nil
		}),
		mgr.AddReadyzCheck("store", func(*http.Request) error {
			const writable = 2
			return syscall.Access(storeDir, writable)
		}),
	)
}
