package worker_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/worker"
)

func TestOnlyAFailureThatMayPassIsTriedAgain(t *testing.T) {
	for cause, exit := range map[string]int{"the file is damaged": task.ExitDone, "write /store/v1/tmp/1: no space left on device": task.ExitRetry} {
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
		w := worker.Worker{Manager: &worker.Manager{URL: manager.URL, HTTP: manager.Client(), TokenPath: os.DevNull}, Log: slog.New(slog.DiscardHandler)}
		g.Expect(w.Run(t.Context())).To(Equal(exit), cause)
		g.Expect(recorded).To(Equal(exit == task.ExitDone), cause)
	}
}
