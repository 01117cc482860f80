package controller_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"assay.dev/assay/internal/controller"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/operator"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/telemetry"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/scenario"
)

const (
	maxActiveRuns = 2
	gracePeriod   = 5 * time.Minute
)

// testManager is the manager's parts in this process, with a clock that can be put forward.
type testManager struct {
	config *rest.Config
	// server keeps its address across restarts, as a Service does.
	server *httptest.Server
	api    atomic.Pointer[http.Handler]
	ahead  atomic.Int64
	spans  tracetest.InMemoryExporter
	stop   func()
}

func newTestManager(config *rest.Config) *testManager {
	m := &testManager{config: config}
	m.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if api := m.api.Load(); api != nil {
			(*api).ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	m.start()
	DeferCleanup(func() {
		m.stop()
		m.server.Close()
	})
	return m
}

// start gives the manager an empty store, as a new pod has.
func (m *testManager) start() {
	GinkgoHelper()
	mgr := scenario.Must(ctrl.NewManager(m.config, ctrl.Options{
		Cache:      scenario.Must(controller.CacheOptions()),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	}))
	dir := scenario.Must(os.MkdirTemp("", "store")) // it may outlive the spec that restarts the manager
	blobs := scenario.Must(store.Open(dir, 1<<30))

	ctx, cancel := context.WithCancel(context.Background())
	handlers := scenario.Must(operator.Setup(ctx, mgr, controller.Options{
		Store: blobs, Clock: m, MaxActiveRuns: maxActiveRuns, GracePeriod: gracePeriod,
		Worker: controller.Worker{Image: "localhost/assay:test", ManagerURL: m.server.URL}, Tracer: telemetry.NewTracer(sdktrace.WithSyncer(&m.spans)),
	}, credential.Policy{Namespace: harness.ManagerNamespace, AllowedHosts: []string{"127.0.0.1", "git.invalid"}}))
	mux := http.NewServeMux()
	mux.Handle("/v1/", handlers.Workers)
	mux.Handle("/hooks/", handlers.Webhooks)
	m.api.Store(new(http.Handler(mux)))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	m.stop = func() {
		m.api.Store(nil)
		m.server.CloseClientConnections()
		cancel()
		Expect(<-stopped).To(Succeed())
		_ = os.RemoveAll(dir) // a request that was cut off may still write there
	}
}

// restart loses the manager's memory, its store and the requests in flight.
func (m *testManager) restart() {
	GinkgoHelper()
	m.stop()
	m.start()
}

// skip puts the clock forward until the spec ends, and wakes the run as its timer would.
func (m *testManager) skip(ctx SpecContext, d time.Duration, r *scenario.Run) {
	GinkgoHelper()
	m.ahead.Add(int64(d))
	DeferCleanup(m.ahead.Store, int64(0))
	Expect(r.Annotate(ctx, cluster, "example.com/time", m.Now().String())).To(Succeed())
}

func (m *testManager) Now() time.Time { return time.Now().Add(time.Duration(m.ahead.Load())) }

func (m *testManager) Since(t time.Time) time.Duration { return m.Now().Sub(t) }
