package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// Start implements Desk. A name that is taken by the same review joins it.
func (c *Cluster) Start(ctx context.Context, request Request) (string, error) {
	run := &v1alpha1.ReviewRun{Spec: request.Spec}
	run.Namespace, run.Name, run.GenerateName = cmp.Or(request.Namespace, c.Namespace), request.Name, cmp.Or(request.Spec.Repository, "review")+"-"
	err := c.Client.Create(ctx, run)
	if apierrors.IsAlreadyExists(err) && request.Name != "" {
		if run, err = c.Object(ctx, run.Namespace+"/"+run.Name); err == nil && !equality.Semantic.DeepEqual(run.Spec, request.Spec) {
			err = fmt.Errorf("ReviewRun %s exists, and is another review or was cancelled; choose another name", run.Name)
		}
	}
	return c.describe(run).Name, err
}

func (c *Cluster) patch(ctx context.Context, name string, change func(*v1alpha1.ReviewRun) error) error {
	run, err := c.Object(ctx, name)
	if err != nil {
		return err
	}
	if run.Finished() {
		return fmt.Errorf("the run %s has finished, and is final", run.Name)
	}
	changed := run.DeepCopy()
	if err := change(changed); err != nil {
		return err
	}
	return c.Client.Patch(ctx, changed, client.MergeFrom(run))
}

func (c *Cluster) whoAmI(ctx context.Context) (string, error) {
	self := &authenticationv1.SelfSubjectReview{}
	err := c.Client.Create(ctx, self)
	return self.Status.UserInfo.Username, err
}

// Decide implements Desk. It returns once the manager has taken the decision.
func (c *Cluster) Decide(ctx context.Context, name, gate string, decision review.Decision, reason string) error {
	prefix := map[review.Decision]string{review.Approved: v1alpha1.ApprovePrefix, review.Rejected: v1alpha1.RejectPrefix}[decision]
	err := c.patch(ctx, name, func(run *v1alpha1.ReviewRun) error {
		if gate == "" {
			return fmt.Errorf("the run %s waits at no gate", run.Name)
		}
		user, err := c.whoAmI(ctx)
		metav1.SetMetaDataAnnotation(&run.ObjectMeta, prefix+gate, user)
		metav1.SetMetaDataAnnotation(&run.ObjectMeta, v1alpha1.AnnotationReason, secrets.Mask(reason))
		return err
	})
	if err != nil {
		return err
	}
	return settle(ctx, func(ctx context.Context) (bool, error) {
		run, err := c.Object(ctx, name)
		for _, d := range run.Status.Decisions {
			if d.Gate == gate && d.Decision != string(decision) {
				return false, fmt.Errorf("the gate was decided before: %s %s", d.Decision, d.By)
			}
		}
		return run.Status.Gate != gate, err
	})
}

// settle waits until the manager has honoured what was asked, so that nobody is told of a change that was not made.
func settle(ctx context.Context, done wait.ConditionWithContextFunc) error {
	err := wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, 30*time.Second, true, done)
	if wait.Interrupted(err) {
		return errors.New("the manager has not honoured that; `assay doctor` looks for the cause")
	}
	return err
}

// Triage implements Desk.
func (c *Cluster) Triage(ctx context.Context, name, id string, state review.FindingState, reason string) error {
	run, err := c.Object(ctx, name)
	if err != nil {
		return err
	}
	finding := &v1alpha1.ReviewFinding{}
	key := client.ObjectKey{Namespace: run.Namespace, Name: owned.Name(run, id)}
	if err := c.Client.Get(ctx, key, finding); err != nil {
		return err
	}
	user, err := c.whoAmI(ctx)
	if err != nil {
		return err
	}
	changed := finding.DeepCopy()
	changed.Spec.Triage = &v1alpha1.Triage{State: string(state), By: user, Reason: reason}
	if err := c.Client.Patch(ctx, changed, client.MergeFrom(finding)); err != nil {
		return err
	}
	return settle(ctx, func(ctx context.Context) (bool, error) {
		err := c.Client.Get(ctx, key, finding)
		return finding.Generation >= changed.Generation && finding.HonouredTriage() != nil, err
	})
}

// Suspend implements Desk.
func (c *Cluster) Suspend(ctx context.Context, name string, suspended bool) error {
	return c.patch(ctx, name, func(run *v1alpha1.ReviewRun) error { run.Spec.Suspend = suspended; return nil })
}

// Cancel implements Desk.
func (c *Cluster) Cancel(ctx context.Context, name string) error {
	return c.patch(ctx, name, func(run *v1alpha1.ReviewRun) error { run.Spec.Cancel = true; return nil })
}
