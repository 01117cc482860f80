package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Cluster is the runs of a namespace, or of all.
type Cluster struct {
	Client client.Client
	// Namespace is where a name without one is looked for.
	Namespace string
	all       bool
	config    *rest.Config
}

// NewCluster asks the server nothing yet: the few kinds that it uses are known.
func NewCluster(config *rest.Config, namespace string, all bool) (*Cluster, error) {
	scheme, mapper := runtime.NewScheme(), meta.NewDefaultRESTMapper(nil)
	if err := errors.Join(corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	for _, kind := range []string{"ReviewRun", "ReviewFinding", "ReviewProfile", "ReviewRepository"} {
		mapper.Add(v1alpha1.GroupVersion.WithKind(kind), meta.RESTScopeNamespace)
	}
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	mapper.Add(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"), meta.RESTScopeRoot)
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	c, err := client.New(config, client.Options{Scheme: scheme, Mapper: mapper})
	if err != nil {
		return nil, err
	}
	// Flux undoes what a field manager wrote whose name starts with kubectl.
	return &Cluster{client.WithFieldOwner(c, "assay"), namespace, all, config}, nil
}

// Scope selects all that the desk spans.
func (c *Cluster) Scope() client.InNamespace {
	if c.all {
		return ""
	}
	return client.InNamespace(c.Namespace)
}

// Object reads a run, named with or without its namespace.
func (c *Cluster) Object(ctx context.Context, name string) (*v1alpha1.ReviewRun, error) {
	key, run := client.ObjectKey{Namespace: c.Namespace, Name: name}, &v1alpha1.ReviewRun{}
	if namespace, bare, qualified := strings.Cut(name, "/"); qualified {
		key = client.ObjectKey{Namespace: namespace, Name: bare}
	}
	return run, c.Client.Get(ctx, key, run)
}

func (c *Cluster) describe(object *v1alpha1.ReviewRun) Run {
	spec, status := &object.Spec, &object.Status
	run := Run{
		Name: object.Name, Repository: cmp.Or(spec.Repository, spec.URL), Subject: cmp.Or(spec.Branch, spec.Base+".."+spec.Head),
		Phase: cmp.Or(status.Phase, v1alpha1.PhasePending), Verdict: review.Verdict(status.Verdict), Reason: status.Reason, Gate: status.Gate,
		Created: object.CreationTimestamp.Time, Finished: object.Finished(), Suspended: spec.Suspend && !object.Finished(),
		Request: Request{Namespace: object.Namespace, Spec: *spec},
	}
	if c.all || object.Namespace != c.Namespace {
		run.Name, run.Repository = object.Namespace+"/"+run.Name, object.Namespace+"/"+run.Repository
	}
	if spec.PullRequest != 0 {
		run.Subject = fmt.Sprint("#", spec.PullRequest)
	}
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		run.Message = ready.Message
	}
	if status.Findings != nil && status.Budget != nil {
		run.Open, run.Tokens = int(status.Findings.Open), status.Budget.Spent
	}
	return run
}

// List implements Desk.
func (c *Cluster) List(ctx context.Context, sameSeries *Run) ([]Run, error) {
	options := []client.ListOption{c.Scope()}
	if sameSeries != nil {
		spec := &sameSeries.Request.Spec
		if spec.PullRequest == 0 && spec.Branch == "" {
			return []Run{*sameSeries}, nil
		}
		fields := client.MatchingFields{"spec.repository": spec.Repository}
		if spec.PullRequest != 0 {
			fields["spec.pullRequest"] = strconv.FormatInt(spec.PullRequest, 10)
		}
		options = []client.ListOption{client.InNamespace(sameSeries.Request.Namespace), fields}
	}
	var list v1alpha1.ReviewRunList
	err := c.Client.List(ctx, &list, options...)
	runs := []Run{}
	for i := range list.Items {
		if run := c.describe(&list.Items[i]); sameSeries == nil || run.Subject == sameSeries.Subject {
			runs = append(runs, run)
		}
	}
	return newestFirst(runs), err
}

// Status implements Desk.
func (c *Cluster) Status(ctx context.Context, name string) (*Run, error) {
	object, err := c.Object(ctx, name)
	return new(c.describe(object)), err
}

// Get implements Desk. The report comes from the run's records, as the manager's does.
func (c *Cluster) Get(ctx context.Context, name string, diff bool) (*Review, error) {
	object, err := c.Object(ctx, name)
	if err != nil {
		return nil, err
	}
	var book *ledger.Book
	var hunks []review.Document
	var findings v1alpha1.ReviewFindingList
	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error {
		return c.Client.List(reading, &findings, client.InNamespace(object.Namespace), client.MatchingLabels{v1alpha1.LabelRunUID: string(object.UID)})
	})
	group.Go(func() (err error) {
		if book, err = ledger.Read(reading, c.Client, object); err == nil && diff {
			hunks, err = book.Diff(reading)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	r := &Review{Run: c.describe(object), Tasks: append([]v1alpha1.TaskStatus{}, object.Status.Tasks...)}
	r.Report = report.New(stateOf(book, findings.Items), profile.HowToNameModel)
	if r.Report.Diff = hunks; r.Finished {
		r.Report.Verdict = r.Verdict
	}
	if r.Finished && r.Verdict == "" {
		r.Report.Failure = &review.Failure{Reason: review.Reason(r.Reason), Message: r.Message}
	}
	return r, nil
}

func stateOf(book *ledger.Book, findings []v1alpha1.ReviewFinding) *review.State {
	if book.Admission() == nil {
		return &review.State{}
	}
	state := book.State()
	state.Triage = map[string]review.Triage{}
	for i := range findings {
		f := &findings[i]
		if t := cmp.Or(f.HonouredTriage(), f.Status.Inherited); t != nil {
			state.Triage[f.Spec.ID] = review.Triage{State: review.FindingState(t.State), By: t.By, Reason: t.Reason}
		}
		for _, text := range f.Status.Notes {
			if plan := state.Plan(); plan != nil && !slices.ContainsFunc(plan.Notes, func(n review.Note) bool { return n.Text == text }) {
				state.Notes = append(state.Notes, review.Note{Finding: f.Spec.ID, Text: text})
			}
		}
	}
	return state
}

// Logs returns what a run's pods have written, by pod. task narrows them to one task's.
func (c *Cluster) Logs(ctx context.Context, name, task string) (map[string]string, error) {
	run, err := c.Object(ctx, name)
	if err != nil {
		return nil, err
	}
	core, err := corev1client.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	pods, err := core.Pods(run.Namespace).List(ctx, metav1.ListOptions{LabelSelector: v1alpha1.LabelRunUID + "=" + string(run.UID)})
	if err != nil {
		return nil, err
	}
	logs := map[string]string{}
	for i := range pods.Items {
		if pod := &pods.Items[i]; task == "" || pod.Labels[v1alpha1.LabelTaskName] == task {
			result := core.Pods(run.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).Do(ctx)
			text, err := result.Raw()
			if logs[pod.Name] = string(text); err != nil {
				logs[pod.Name] = result.Error().Error() // unlike err, it has the server's reason
			}
		}
	}
	return logs, nil
}
