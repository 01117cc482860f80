package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
)

const managerAdvice = "the manager has not looked at it; see that its pod runs, and that it serves this namespace"

// examination collects a line for each thing that was checked.
type examination struct {
	*desk.Cluster
	patience time.Duration
	rows     [][]any
	sick     bool
}

func (e *examination) note(subject string, problem error) {
	if problem == nil {
		e.rows = append(e.rows, []any{"ok", subject})
		return
	}
	e.rows, e.sick = append(e.rows, []any{"FAIL", subject + ": " + problem.Error()}), true
}

func doctorCommand() *cobra.Command {
	command := &cobra.Command{Use: "doctor", Short: "Find a broken installation, credential or model", Args: cobra.NoArgs}
	p, e := clusterFlags(command), &examination{}
	p.allFlag(command)
	command.Flags().DurationVar(&e.patience, "timeout", 45*time.Second, "how long to wait for the manager's answer, as a `DURATION`")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if e.Cluster, err = p.cluster(); err != nil {
			return failed(err)
		}
		e.examine(command.Context())
		if err := write(command, table(e.rows)); err != nil || !e.sick {
			return err
		}
		return &exitError{status: exitFailed}
	}
	return command
}

func (e *examination) examine(ctx context.Context) {
	var profiles v1alpha1.ReviewProfileList
	var repositories v1alpha1.ReviewRepositoryList
	err := cmp.Or(e.Client.List(ctx, &profiles, e.Scope()), e.Client.List(ctx, &repositories, e.Scope()))
	if apierrors.IsNotFound(err) {
		err = errors.New("they are missing; install the chart")
	}
	if e.note("the CRDs", err); err != nil {
		return
	}
	e.note("the approval policy", e.policy(ctx))
	if len(profiles.Items) == 0 {
		e.rows = append(e.rows, []any{"note", "there is no ReviewProfile here, so runs need a shared one"})
	}
	for i := range profiles.Items {
		found := &profiles.Items[i]
		e.note("ReviewProfile "+found.Namespace+"/"+found.Name, e.probe(ctx, found))
	}
	for i := range repositories.Items {
		found := &repositories.Items[i]
		e.note("ReviewRepository "+found.Namespace+"/"+found.Name, unhealthy(found.Generation, &found.Status.Observation))
	}
}

// policy tries, as a dry run, to create a run that is approved already.
func (e *examination) policy(ctx context.Context) error {
	forged := &v1alpha1.ReviewRun{Spec: v1alpha1.ReviewRunSpec{Repository: "doctor", PullRequest: 1}}
	forged.Namespace, forged.GenerateName, forged.Annotations = e.Namespace, "doctor-", map[string]string{v1alpha1.ApprovePrefix + "verdict": "nobody"}
	err := e.Client.Create(ctx, forged, client.DryRunAll)
	if err != nil && strings.Contains(err.Error(), "approvals.assay.dev") {
		return nil
	}
	return cmp.Or(err, errors.New("it is not in force, so no approval is honoured; run `helm upgrade`"))
}

// probe has the manager ask each model, which also shows that the manager is at work.
func (e *examination) probe(ctx context.Context, found *v1alpha1.ReviewProfile) error {
	before, asked := found.DeepCopy(), time.Now().UTC().Format(time.RFC3339Nano)
	metav1.SetMetaDataAnnotation(&found.ObjectMeta, v1alpha1.AnnotationProbe, asked)
	if err := e.Client.Patch(ctx, found, client.MergeFrom(before)); err != nil {
		return err
	}
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, e.patience, true, func(ctx context.Context) (bool, error) {
		err := e.Client.Get(ctx, client.ObjectKeyFromObject(found), found)
		return found.Status.Probed == asked && found.Status.ObservedGeneration == found.Generation, err
	})
	if wait.Interrupted(err) {
		return errors.New(managerAdvice)
	}
	return cmp.Or(err, unhealthy(found.Generation, &found.Status.Observation))
}

func unhealthy(generation int64, status *v1alpha1.Observation) error {
	if status.ObservedGeneration != generation {
		return errors.New(managerAdvice)
	}
	for _, condition := range status.Conditions {
		if condition.Status != metav1.ConditionTrue {
			return errors.New(condition.Message)
		}
	}
	return nil
}
