package trigger

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/reviewer"
	"assay.dev/assay/internal/series"
	"assay.dev/assay/internal/telemetry"
)

// maxExplained is how many questions one series may put to a model.
const maxExplained = 20

// explain has the reviewer answer a question. The question is counted before it is asked.
func (o *order) explain(ctx context.Context) (string, error) {
	f, question := o.subject()
	run := o.currentRun()
	switch {
	case !o.maintainer:
		return "A question costs tokens, so it takes someone who can push to this repository.", nil
	case o.busy():
		return "", errLater
	case o.state.Memory == nil || run == nil:
		return "There is no review to ask about yet.", nil
	case o.state.Explained >= maxExplained:
		return fmt.Sprintf("This pull request has had its %d questions.", maxExplained), nil
	}
	findings := o.state.Findings()
	if f != nil {
		findings = []review.Judged{*f}
	}
	if err := o.update(ctx, func(s *series.Series) { s.Explained++ }); err != nil {
		return "", err
	}
	answer, err := o.ask(ctx, run, cmp.Or(question, "Why does this matter, and how do I fix it?"), findings)
	if failure, known := errors.AsType[*review.Failure](err); known {
		// Its message may name the model's endpoint, which is not for a pull request.
		return fmt.Sprintf("The model could not answer (%s).", failure.Reason), nil
	}
	return secrets.Mask(answer), err
}

func (o *order) ask(ctx context.Context, run *v1alpha1.ReviewRun, question string, findings []review.Judged) (string, error) {
	found, err := o.Vault.Profile(ctx, o.client, run.Namespace, run.Status.Profile)
	if err != nil {
		return "", err
	}
	settings, _, err := profile.Resolve(&found.Spec)
	if err != nil || !settings.HasModel() {
		return "", review.Fail(review.ModelNotFound, "the profile names no usable model")
	}
	endpoints, err := o.Vault.In(found.Namespace).Endpoints(ctx, &found.Spec)
	if err != nil {
		return "", err
	}
	tab := o.Ledger.Meter.Tab(client.ObjectKeyFromObject(found), run.Namespace, gateway.FixedBank(reviewer.ExplainTokens))
	account := gateway.NewAccount(tab)
	session := o.Gateway.Session(run.Namespace, endpoints, account)
	answer, err := reviewer.Explain(ctx, session, settings.Reviewer, question, o.state.Memory.Summaries, findings)
	telemetry.CountCall(run.Namespace, session.Usage(), err)
	_ = tab.Refund(ctx, account.Drain()) // if it fails, the caps merely count too much
	return answer, err
}
