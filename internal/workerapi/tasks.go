package workerapi

import (
	"cmp"
	"net/http"
	"strings"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/telemetry"
)

func (c *call) getSpec() error {
	spec := task.NewSpec(c.state, c.task, c.book.Admission().Change)
	if c.relayed() {
		spec.Change.URL, spec.Change.CABundle, spec.Change.Proxy = c.URL+task.PathGit, c.CA, ""
	}
	return c.reply(spec)
}

// complete passes a request to the gateway, with keys that the pod never sees.
func (c *call) complete() error {
	var request model.Request
	if err := c.decode(&request); err != nil {
		return err
	}
	ctx := c.request.Context()
	vault, spec, err := c.profile()
	if err != nil {
		return err
	}
	endpoints, err := vault.Endpoints(ctx, spec)
	if err != nil {
		return err
	}
	session := c.Gateway.Session(c.run.Namespace, endpoints, c.book.Account())
	reply, err := session.Complete(ctx, request)
	c.book.Charge(c.task.Name, session.Usage())
	telemetry.CountCall(c.run.Namespace, session.Usage(), err)
	if err != nil {
		return err
	}
	return c.reply(reply)
}

// postOutput checks an output, quotes included, and acknowledges it once it is recorded.
func (c *call) postOutput() error {
	if c.recorded() {
		return nil
	}
	var output review.Output
	if err := c.decode(&output); err != nil {
		return err
	}
	var evidence task.Evidence
	if needed := c.state.Needs(&c.task, &output); len(needed.Parts) > 0 {
		var err error
		if evidence, err = c.evidence(cmp.Or(c.state.Plan(), output.Plan), needed); err != nil && output.Plan != nil {
			return refuse(http.StatusConflict, "the evidence was lost before the plan was recorded")
		} else if err != nil {
			return err
		}
	}
	accepted, err := c.state.Accept(c.task, output, evidence.Documents, evidence.ReadHead(sync.OnceValues(c.snapshot)))
	if err != nil {
		return refuse(http.StatusBadRequest, "the output was refused: %s", err)
	}
	if failure := accepted.Failure; failure != nil && c.relayed() {
		accepted.Failure = review.Fail(failure.Reason, "%s", strings.ReplaceAll(failure.Message, c.URL+task.PathGit, c.book.Admission().Change.URL))
	}
	if plan := accepted.Plan; plan != nil && plan.Reusable() {
		// Without the cached plan, the next run of this change merely prepares it again.
		_ = c.Store.PutJSON(c.run.Namespace, task.PlanKey(plan.Key), plan)
	}
	if err := c.book.Commit(c.request.Context(), c.task.Name, accepted); err != nil || accepted.Plan == nil {
		return err
	}
	telemetry.CountPlan(c.run.Namespace, accepted.Plan)
	// The slices are starting meanwhile. Without the diff, a page shows the findings alone.
	shown, err := c.evidence(accepted.Plan, accepted.Plan.Shown())
	if err == nil {
		err = c.book.SaveDiff(c.request.Context(), shown.Documents)
	}
	if err != nil {
		log.FromContext(c.request.Context()).Error(err, "Keeping the diff", "run", c.run.Name)
	}
	return nil
}
