package scenario

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
)

// Run is a ReviewRun as it was last read.
type Run struct {
	*v1alpha1.ReviewRun
	cluster client.Client
}

// Refresh reads the run again, and returns its status.
func (r *Run) Refresh(ctx SpecContext) v1alpha1.ReviewRunStatus {
	GinkgoHelper()
	fresh := &v1alpha1.ReviewRun{}
	Expect(r.cluster.Get(ctx, client.ObjectKeyFromObject(r), fresh)).To(Succeed())
	r.ReviewRun = fresh
	return r.Status
}

// Await waits for the status to match, and gives up at once if the run ends otherwise.
func (r *Run) Await(ctx SpecContext, matcher types.GomegaMatcher) {
	GinkgoHelper()
	Eventually(ctx, func() (v1alpha1.ReviewRunStatus, error) {
		status := r.Refresh(ctx)
		if matches, _ := matcher.Match(status); r.Finished() && !matches {
			return status, StopTrying(fmt.Sprintf("The run ended as %s, %s: %s", status.Phase, status.Reason, r.Message()))
		}
		return status, nil
	}).Should(matcher)
}

// In matches a status by its phase and reason.
func In(phase v1alpha1.Phase, reason string) types.GomegaMatcher {
	return And(HaveField("Phase", phase), HaveField("Reason", reason))
}

// MergeReady matches the status of a run that passed by itself.
func MergeReady() types.GomegaMatcher { return In(v1alpha1.PhaseSucceeded, "MergeReady") }

// OpenGate matches the status of a run that waits at the gate.
func OpenGate(gate string) types.GomegaMatcher {
	return And(HaveField("Phase", v1alpha1.PhaseAwaitingApproval), HaveField("Gate", gate))
}

// TasksAre matches a status by the states of its tasks, from prepare on.
func TasksAre(states ...string) types.GomegaMatcher {
	var tasks []any
	for _, state := range states {
		tasks = append(tasks, HaveField("State", state))
	}
	return HaveField("Tasks", HaveExactElements(tasks...))
}

// OneSliceDone matches a status in which a slice has been reviewed.
func OneSliceDone() types.GomegaMatcher {
	return HaveField("Tasks", ContainElement(And(HaveField("Name", HavePrefix("review")), HaveField("State", "Succeeded"))))
}

// BeForbidden matches the API server's refusal.
func BeForbidden(because string) types.GomegaMatcher {
	return And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring(because)))
}

// Message is what `kubectl get` shows beside the run.
func (r *Run) Message() string {
	if ready := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return ""
}

// Children selects the objects that the run made.
func (r *Run) Children() []client.ListOption {
	return []client.ListOption{client.InNamespace(r.Namespace), client.MatchingLabels{v1alpha1.LabelRun: owned.RunLabel(r.Name)}}
}

// Findings returns the run's ReviewFindings.
func (r *Run) Findings(ctx SpecContext) []v1alpha1.ReviewFinding {
	GinkgoHelper()
	var list v1alpha1.ReviewFindingList
	Expect(r.cluster.List(ctx, &list, r.Children()...)).To(Succeed())
	return list.Items
}

// Jobs returns the run's Jobs for one kind of task.
func (r *Run) Jobs(ctx SpecContext, task string) []batchv1.Job {
	GinkgoHelper()
	var list batchv1.JobList
	Expect(r.cluster.List(ctx, &list, append(r.Children(), client.MatchingLabels{v1alpha1.LabelTask: task})...)).To(Succeed())
	return list.Items
}

// RunningPods names the run's pods that are at work.
func (r *Run) RunningPods(ctx SpecContext) []string {
	GinkgoHelper()
	var list corev1.PodList
	Expect(r.cluster.List(ctx, &list, append(r.Children(), client.MatchingFields{"status.phase": string(corev1.PodRunning)})...)).To(Succeed())
	var names []string
	for _, pod := range list.Items {
		names = append(names, pod.Name)
	}
	return names
}

// Edit patches the run as an administrator, with no regard to its version.
func (r *Run) Edit(ctx SpecContext, change func(*v1alpha1.ReviewRun)) error {
	edited := r.DeepCopy()
	change(edited)
	return r.cluster.Patch(ctx, edited, client.MergeFrom(r.ReviewRun))
}

// Annotate does what `kubectl annotate --overwrite` does.
func (r *Run) Annotate(ctx SpecContext, as client.Client, key, value string) error {
	edited := r.DeepCopy()
	metav1.SetMetaDataAnnotation(&edited.ObjectMeta, key, value)
	return as.Patch(ctx, edited, client.MergeFrom(r.ReviewRun))
}

// Dismiss triages a finding in the name of by.
func Dismiss(ctx SpecContext, as client.Client, finding v1alpha1.ReviewFinding, by string) error {
	edited := finding.DeepCopy()
	edited.Spec.Triage = &v1alpha1.Triage{State: "Dismissed", By: by, Reason: "Callers pass a spare item."}
	return as.Patch(ctx, edited, client.MergeFrom(&finding))
}
