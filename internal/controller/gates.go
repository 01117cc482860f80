package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// policyRecheck is how often a waiting run looks for a policy that was not in force.
const policyRecheck = 10 * time.Second

// takeDecision records the first decision on the open gate, by annotation, on the forge or by timeout.
func (p *pass) takeDecision(ctx context.Context) error {
	status := &p.run.Status
	if decision, by := annotatedDecision(p.run); decision != "" {
		if enforced, err := p.checkPolicy(ctx); err != nil {
			return err
		} else if enforced {
			p.recordDecision(decision, by)
			status.Decisions[len(status.Decisions)-1].Reason = clip(secrets.Mask(p.run.Annotations[v1alpha1.AnnotationReason]))
		}
	}
	if p.current() {
		if d, decided := p.series.Decisions[review.Gate(status.Gate)]; decided {
			p.recordDecision(d.Decision, d.By)
		}
	}
	if timeout := p.book.Admission().Profile.Gates.Timeout; timeout != nil && status.Gate != "" && p.expired(status.Clocks.Wait, timeout.Duration) {
		p.recordDecision(review.TimedOut, "")
	}
	return p.dropVoidAnnotations(ctx)
}

// annotatedDecision reads the annotations for the open gate. A rejection wins.
func annotatedDecision(run *v1alpha1.ReviewRun) (decision review.Decision, by string) {
	if by := run.Annotations[v1alpha1.RejectPrefix+run.Status.Gate]; by != "" {
		return review.Rejected, by
	}
	if by := run.Annotations[v1alpha1.ApprovePrefix+run.Status.Gate]; by != "" {
		return review.Approved, by
	}
	return "", ""
}

func (p *pass) recordDecision(decision review.Decision, by string) {
	status := &p.run.Status
	status.Decisions = append(status.Decisions, v1alpha1.GateDecision{
		Gate: status.Gate, Decision: string(decision), By: review.Clip(by, review.MaxMessage), Time: metav1.NewTime(p.now),
	})
	status.Gate, status.Clocks.Wait = "", v1alpha1.Stopwatch{}
}

// dropVoidAnnotations removes decisions that were not honoured. They were set while
// nothing checked them, and must not count once the policy is back or the gate opens.
func (p *pass) dropVoidAnnotations(ctx context.Context) error {
	cleaned := p.run.DeepCopy()
	for key := range p.run.Annotations {
		prefix, gate, _ := strings.Cut(key, "/")
		decided := slices.ContainsFunc(p.run.Status.Decisions, func(d v1alpha1.GateDecision) bool { return d.Gate == gate })
		if prefix += "/"; !decided && (prefix == v1alpha1.ApprovePrefix || prefix == v1alpha1.RejectPrefix) {
			delete(cleaned.Annotations, key)
		}
	}
	if len(cleaned.Annotations) == len(p.run.Annotations) {
		return nil
	}
	if err := p.client.Patch(ctx, cleaned, client.MergeFromWithOptions(p.run, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	p.run.ObjectMeta = cleaned.ObjectMeta
	return nil
}

// await holds the run at a gate.
func (p *pass) await(ctx context.Context, step *review.Step) error {
	p.queue.leave(client.ObjectKeyFromObject(p.run))
	status := &p.run.Status
	opening := status.Gate != string(step.Gate)
	if opening || !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionApprovalsEnforced) {
		if _, err := p.checkPolicy(ctx); err != nil {
			return err
		}
	}
	if opening {
		status.Gate, status.Clocks.Wait = string(step.Gate), v1alpha1.Stopwatch{}
	}
	status.Clocks.Work = stopped(status.Clocks.Work, p.now)
	if p.run.Spec.Suspend {
		p.stopClocks()
	} else {
		status.Clocks.Wait = started(status.Clocks.Wait, p.now)
	}
	if timeout := p.book.Admission().Profile.Gates.Timeout; timeout != nil {
		p.expired(status.Clocks.Wait, timeout.Duration)
	}

	reason := gateReasons[step.Gate]
	how := fmt.Sprintf("To approve, annotate the run with %s%s=<your user name>", v1alpha1.ApprovePrefix, step.Gate)
	if !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionApprovalsEnforced) {
		reason, how = reasonPolicyNotEnforced, messagePolicyNotEnforced
		p.wakeIn(policyRecheck)
	}
	p.progress(v1alpha1.PhaseAwaitingApproval, reason, review.Clip(step.Why, review.MaxMessage/2)+". "+how)
	return p.stopJobs(ctx, lastFinish(p.state))
}

var gateReasons = map[review.Gate]review.Reason{
	review.GateSpend:   "SpendGateOpen",
	review.GatePublish: "PublishGateOpen",
	review.GateVerdict: "VerdictGateOpen",
}

func (p *pass) checkPolicy(ctx context.Context) (bool, error) {
	enforced, err := policyRefuses(ctx, p.client, p.run, forgedApproval)
	if err == nil {
		setEnforced(&p.run.Status.Observation, enforced)
	}
	return enforced, err
}

func lastFinish(state *review.State) time.Time {
	var last time.Time
	for _, record := range state.Records {
		if record.Finished.After(last) {
			last = record.Finished
		}
	}
	return last
}
