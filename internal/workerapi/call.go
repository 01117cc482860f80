package workerapi

import (
	"encoding/json"
	"net/http"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// call is one request from a task of a live run.
type call struct {
	*server
	w       http.ResponseWriter
	request *http.Request

	run   *v1alpha1.ReviewRun
	book  *ledger.Book
	state *review.State
	task  review.Task
}

func (s *server) newCall(w http.ResponseWriter, request *http.Request) (*call, error) {
	id, err := s.identify(request)
	if err != nil {
		return nil, err
	}
	c := &call{server: s, w: w, request: request, run: &v1alpha1.ReviewRun{}}
	if err := s.Client.Get(request.Context(), id.run, c.run); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if c.run.UID != id.runUID || c.run.Finished() || c.run.Spec.Cancel || !c.run.DeletionTimestamp.IsZero() {
		return nil, ledger.ErrOver
	}
	if c.book = s.Ledger.Lookup(c.run); c.book == nil || c.book.Admission() == nil {
		return nil, refuse(http.StatusServiceUnavailable, "the manager is still reading the run's records")
	}
	c.state = c.book.State()
	tasks := c.state.Tasks()
	if c.state.Plan() != nil {
		tasks = append(tasks, task.Restore)
	}
	i := slices.IndexFunc(tasks, func(t review.Task) bool { return t.Name == id.task })
	if i < 0 {
		return nil, refuse(http.StatusGone, "the run has no task %s", id.task)
	}
	c.task = tasks[i]
	return c, nil
}

func (c *call) recorded() bool {
	_, ok := c.state.Records[c.task.Name]
	return ok
}

func (c *call) secrets() credential.Secrets {
	return c.Vault.In(c.run.Namespace)
}

// profile returns the run's profile, and the Secrets that it may name. A shared one is read
// as it is now: its record lies in the tenant's namespace, and must not say where a key goes.
func (c *call) profile() (credential.Secrets, *v1alpha1.ReviewProfileSpec, error) {
	admission := c.book.Admission()
	if admission.SharedFrom == "" {
		return c.secrets(), &admission.Profile, nil
	}
	shared, err := c.Vault.Shared(c.request.Context(), c.Client, c.run.Namespace, admission.ProfileName)
	if err != nil {
		return credential.Secrets{}, nil, err
	}
	return c.Vault.In(shared.Namespace), &shared.Spec, nil
}

func (c *call) decode(into any) error {
	if err := json.NewDecoder(http.MaxBytesReader(c.w, c.request.Body, maxJSON)).Decode(into); err != nil {
		return refuse(http.StatusBadRequest, "the body must be JSON of at most %d MiB: %s", maxJSON>>20, err)
	}
	return nil
}

func (c *call) reply(value any) error {
	respond(c.w, http.StatusOK, value)
	return nil
}
