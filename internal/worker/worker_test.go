package worker_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/worker"
	"assay.dev/assay/test/gittest"
)

func TestOnlyAFailureThatMayPassIsTriedAgain(t *testing.T) {
	for cause, exit := range map[string]int{
		"the file is damaged":                                                    task.ExitDone,
		"write /store/v1/tmp/1: no space left on device":                         task.ExitRetry,
		"fatal: sha1 file 'tmp_idx' write error. Out of diskspace":               task.ExitRetry,
		"error: cannot update ref 'refs/assay/head': couldn't write 'head.lock'": task.ExitRetry,
	} {
		g, recorded := NewWithT(t), false
		manager := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case task.PathSpec:
				g.Expect(json.NewEncoder(w).Encode(task.Spec{Version: task.Version, Task: review.Task{Kind: review.KindReview}})).To(Succeed())
			case task.PathOutput:
				recorded = true
			default:
				w.WriteHeader(http.StatusUnprocessableEntity)
				g.Expect(json.NewEncoder(w).Encode(review.Fail(review.TaskFailed, "%s", cause))).To(Succeed())
			}
		}))
		defer manager.Close()
		g.Expect(newWorker(t, manager).Run(t.Context())).To(Equal(exit), cause)
		g.Expect(recorded).To(Equal(exit == task.ExitDone), cause)
	}
}

func TestAFetchThroughTheManagerOutlastsItsRestartButNotTheHostsOutage(t *testing.T) {
	repository := gittest.New(t)
	repository.Write("a.txt", "a\n")
	repository.Commit("Start")
	answer := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
	}
	for name, c := range map[string]struct {
		fault    http.HandlerFunc
		prepared bool
	}{
		"it cannot read the credential": {answer(http.StatusServiceUnavailable), true},
		"it dies":                       {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, true},
		"the host is down":              {answer(http.StatusBadGateway), false},
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			g, mux := NewWithT(t), http.NewServeMux()
			manager := httptest.NewServer(mux)
			var attempts atomic.Int32
			var output review.Output
			mux.HandleFunc(task.PathSpec, func(w http.ResponseWriter, _ *http.Request) {
				attempts.Add(1)
				change := task.Change{URL: manager.URL + task.PathGit, Base: "main", Head: "main"}
				g.Expect(json.NewEncoder(w).Encode(task.Spec{Version: task.Version, Task: review.Task{Kind: review.KindPrepare}, Change: change})).To(Succeed())
			})
			mux.HandleFunc(task.PathGit+"/", func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path = strings.Replace(r.URL.Path, task.PathGit, "/repository.git", 1); attempts.Load() == 1 && r.Method == method {
					c.fault(w, r)
					return
				}
				repository.Handler(gittest.Options{}).ServeHTTP(w, r)
			})
			mux.Handle(task.PathEvidence+"/", answer(http.StatusOK))
			mux.HandleFunc(task.PathOutput, func(_ http.ResponseWriter, r *http.Request) {
				g.Expect(json.NewDecoder(r.Body).Decode(&output)).To(Succeed())
			})

			g.Expect(newWorker(t, manager).Run(t.Context())).To(Equal(task.ExitDone))
			manager.Close()
			g.Expect(output.Plan != nil).To(Equal(c.prepared), "%s at a %s: %v", name, method, output.Failure)
		}
	}
}

func newWorker(t *testing.T, manager *httptest.Server) *worker.Worker {
	return &worker.Worker{Manager: &worker.Manager{URL: manager.URL, HTTP: manager.Client(), TokenPath: os.DevNull}, WorkDir: t.TempDir(), Log: slog.New(slog.DiscardHandler)}
}
