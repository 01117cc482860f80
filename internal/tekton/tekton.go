// Package tekton runs a Tekton CustomRun as a ReviewRun, so that a step that waits for
// approval holds no pod. It knows the CustomRun only as JSON.
package tekton

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups=tekton.dev,resources=customruns,verbs=get;list;watch
// +kubebuilder:rbac:groups=tekton.dev,resources=customruns/status;customruns/finalizers,verbs=update

// Kind is Tekton's.
var Kind = schema.GroupVersionKind{Group: "tekton.dev", Version: "v1beta1", Kind: "CustomRun"}

// discoveryInterval is how often the cluster is asked whether Tekton has been installed.
const discoveryInterval = time.Minute

func newObject() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(Kind)
	return object
}

// Setup adds the reconciler to a manager, as soon as the cluster serves CustomRuns.
func Setup(mgr ctrl.Manager, clock clock.PassiveClock) error {
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		installed := func(context.Context) (bool, error) {
			_, err := mgr.GetRESTMapper().RESTMapping(Kind.GroupKind(), Kind.Version)
			return err == nil, nil
		}
		if wait.PollUntilContextCancel(ctx, discoveryInterval, true, installed) != nil {
			return nil //nolint:nilerr // The manager is stopping.
		}
		ours := predicate.NewPredicateFuncs(func(o client.Object) bool {
			step, err := decode(o.(*unstructured.Unstructured))
			return err == nil && step.ours()
		})
		return ctrl.NewControllerManagedBy(mgr).For(newObject(), builder.WithPredicates(ours)).Owns(&v1alpha1.ReviewRun{}).
			Complete(&reconciler{mgr.GetClient(), mgr.GetAPIReader(), clock})
	}))
}

// customRun is what is read of one.
type customRun struct {
	Spec struct {
		CustomRef, CustomSpec metav1.TypeMeta
		Params                []struct {
			Name  string
			Value any
		}
		Status  string
		Timeout metav1.Duration
	}
	Status status
}

type status struct {
	Conditions     []condition  `json:"conditions,omitempty"`
	StartTime      *metav1.Time `json:"startTime,omitempty"`
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	Results        []result     `json:"results,omitempty"`
}

type condition struct {
	Type    string                 `json:"type"`
	Status  metav1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

type result struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func decode(object *unstructured.Unstructured) (*customRun, error) {
	step := &customRun{}
	data, err := object.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, step)
	}
	return step, err
}

func (c *customRun) ours() bool {
	named := metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReviewRun"}
	return c.Spec.CustomRef == named || c.Spec.CustomSpec == named
}

// runSpec reads the parameters. No annotation is passed on: the manager's identity would vouch for it.
func (c *customRun) runSpec() (spec v1alpha1.ReviewRunSpec, err error) {
	var number, advisory string
	fields := map[string]*string{
		"repository": &spec.Repository, "url": &spec.URL, "base": &spec.Base, "head": &spec.Head, "pullRequest": &number,
		"profile": &spec.Profile, "rigor": &spec.Rigor, "mode": &spec.Mode, "advisory": &advisory,
	}
	for _, param := range c.Spec.Params {
		text, isText := param.Value.(string)
		if fields[param.Name] == nil || !isText {
			return spec, fmt.Errorf("the parameter %q must be a string, and one of %v", param.Name, slices.Sorted(maps.Keys(fields)))
		}
		*fields[param.Name] = text
	}
	if spec.PullRequest, err = strconv.ParseInt(cmp.Or(number, "0"), 10, 64); err == nil {
		spec.Advisory, err = strconv.ParseBool(cmp.Or(advisory, "false"))
	}
	return spec, err
}

type reconciler struct {
	client client.Client
	reader client.Reader
	clock  clock.PassiveClock
}

// Reconcile makes a CustomRun's ReviewRun, and mirrors how it stands.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	object := newObject()
	if err := r.reader.Get(ctx, req.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	step, err := decode(object)
	if err != nil || !step.ours() || step.Status.CompletionTime != nil || object.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, err
	}
	now := &metav1.Time{Time: r.clock.Now()}
	next := status{StartTime: cmp.Or(step.Status.StartTime, now)}
	var left time.Duration
	if timeout := step.Spec.Timeout.Duration; timeout > 0 {
		left = cmp.Or(timeout-now.Sub(next.StartTime.Time), -1)
	}
	standing, run, err := r.advance(ctx, object, step, left < 0)
	if err != nil {
		return ctrl.Result{}, err
	}
	if standing.Type = "Succeeded"; standing.Status != metav1.ConditionUnknown {
		next.CompletionTime, left = now, 0
		for _, outcome := range run.Outcomes() {
			next.Results = append(next.Results, result{outcome[0], outcome[1]})
		}
	}
	if next.Conditions = []condition{standing}; equality.Semantic.DeepEqual(next, step.Status) {
		return ctrl.Result{RequeueAfter: left}, nil
	}
	if object.Object["status"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&next); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: left}, client.IgnoreNotFound(r.client.Status().Update(ctx, object))
}

func (r *reconciler) advance(ctx context.Context, object client.Object, step *customRun, late bool) (condition, *v1alpha1.ReviewRun, error) {
	failed := func(reason, message string) condition {
		return condition{Status: metav1.ConditionFalse, Reason: reason, Message: message}
	}
	run := &v1alpha1.ReviewRun{ObjectMeta: metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: owned.Fit(object.GetName(), "-"+review.Digest(string(object.GetUID()))[:6]),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(object, Kind)},
	}}
	err := r.reader.Get(ctx, client.ObjectKeyFromObject(run), run)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return condition{}, nil, err
	case !metav1.IsControlledBy(run, object):
		return failed("InvalidRun", "ReviewRun "+run.Name+" belongs to something else"), &v1alpha1.ReviewRun{}, nil
	case run.Finished():
	case step.Spec.Status == "RunCancelled":
		return failed("CustomRunCancelled", "The review was cancelled"), run, owned.Cancel(ctx, r.client, run)
	case late:
		return failed("CustomRunTimedOut", "The review did not finish within the step's timeout"), run, owned.Cancel(ctx, r.client, run)
	case err != nil:
		if run.Spec, err = step.runSpec(); err != nil {
			return failed("InvalidRun", err.Error()), run, nil
		}
		if err = r.client.Create(ctx, run); apierrors.IsInvalid(err) {
			return failed("InvalidRun", err.Error()), run, nil
		}
	}
	standing := condition{Status: metav1.ConditionUnknown, Reason: "Pending"}
	if ready := meta.FindStatusCondition(run.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		standing = condition{Status: ready.Status, Reason: ready.Reason, Message: ready.Message}
	}
	return standing, run, err
}
