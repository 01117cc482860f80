// Package workerapi serves the pods of a run's Jobs: their task, its evidence,
// the gateway, and a place to hand in the output.
//
// A request names no run, task or namespace. All three follow from the caller's
// token, so a pod can reach only its own.
package workerapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/telemetry"
)

// maxJSON bounds a model request or an output, in bytes.
const maxJSON = 64 << 20

// API is what the handlers need.
type API struct {
	// Client reads from the manager's cache, and Reader past it.
	Client  client.Client
	Reader  client.Reader
	Ledger  *ledger.Ledger
	Store   *store.Store
	Gateway *gateway.Gateway
	Vault   *credential.Vault
	Tracer  *telemetry.Tracer
	// URL is where pods reach the API, and CA is its certificate.
	URL, CA string
}

type server struct {
	API
	identities *cache.Expiring
}

// route is a handler, and who may call it.
type route struct {
	pattern string
	allows  func(review.TaskKind) bool
	serve   func(*call) error
	// afterOutput lets a task call it also once it has a record.
	afterOutput bool
}

// Handler returns the API's routes.
func Handler(api API) http.Handler {
	s := &server{API: api, identities: cache.NewExpiring()}
	only := func(kinds ...review.TaskKind) func(review.TaskKind) bool {
		return func(kind review.TaskKind) bool { return slices.Contains(kinds, kind) }
	}
	all := func(review.TaskKind) bool { return true }
	prepare, reviews, searches := only(review.KindPrepare), only(review.KindReview), only(review.KindConsumers)
	mux := http.NewServeMux()
	for _, r := range []route{
		{pattern: "GET " + task.PathSpec, allows: all, serve: (*call).getSpec},
		{pattern: "POST " + task.PathOutput, allows: all, serve: (*call).postOutput, afterOutput: true},
		{pattern: "POST " + task.PathModel, allows: review.TaskKind.AsksModel, serve: (*call).complete},
		{pattern: "GET " + task.PathEvidence, allows: review.TaskKind.ReadsEvidence, serve: (*call).getEvidence},
		{pattern: "GET " + task.PathSnapshot, allows: review.TaskKind.ReadsEvidence, serve: (*call).getSnapshot},
		{pattern: "GET " + task.PathKnowledge, allows: reviews, serve: (*call).getTools},
		{pattern: "POST " + task.PathKnowledge, allows: reviews, serve: (*call).callTool},
		{pattern: "GET " + task.PathPlan + "/{key}", allows: prepare, serve: (*call).getPlan},
		{pattern: "PUT " + task.PathEvidence + "/{key}", allows: prepare, serve: (*call).putEvidence},
		{pattern: "PUT " + task.PathSnapshot + "/{key}", allows: prepare, serve: (*call).putSnapshot, afterOutput: true},
		{pattern: "GET " + task.PathGit + "/info/refs", allows: prepare, serve: (*call).relayFetch, afterOutput: true},
		{pattern: "POST " + task.PathGit + "/git-upload-pack", allows: prepare, serve: (*call).relayFetch, afterOutput: true},
		{pattern: "GET " + task.PathConsumers + "/{name}/info/refs", allows: searches, serve: (*call).relayConsumer},
		{pattern: "POST " + task.PathConsumers + "/{name}/git-upload-pack", allows: searches, serve: (*call).relayConsumer},
		{pattern: "POST " + task.PathSearch, allows: searches, serve: (*call).search},
	} {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
			if err := s.serve(r, w, request); err != nil {
				respondError(w, request, err)
			}
		})
	}
	return mux
}

func (s *server) serve(r route, w http.ResponseWriter, request *http.Request) error {
	c, err := s.newCall(w, request)
	if err != nil {
		return err
	}
	if !r.allows(c.task.Kind) {
		return refuse(http.StatusForbidden, "a %s task may not call %s", c.task.Kind, r.pattern)
	}
	if c.recorded() && !r.afterOutput {
		return refuse(http.StatusGone, "the task is done")
	}
	end := c.Tracer.Call(request.Context(), c.run, c.task.Name, r.pattern)
	err = r.serve(c)
	end(err)
	return err
}

// refusal is an error with the status that it is answered with.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// respondError tells the worker to try again, unless the error is known to be final.
func respondError(w http.ResponseWriter, request *http.Request, err error) {
	if failure, ok := errors.AsType[*review.Failure](err); ok {
		respond(w, http.StatusUnprocessableEntity, failure)
		return
	}
	status := http.StatusServiceUnavailable
	if r, ok := errors.AsType[*refusal](err); ok {
		status = r.status
	} else if errors.Is(err, ledger.ErrOver) {
		status = http.StatusGone
	} else if request.Context().Err() == nil {
		log.FromContext(request.Context()).Error(err, "Serving a worker", "route", request.Pattern)
	}
	http.Error(w, err.Error(), status)
}

func respond(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a worker that gets half a reply asks again
}
