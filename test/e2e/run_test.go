//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

// run is a ReviewRun as it was last read.
type run struct{ *v1alpha1.ReviewRun }

func (r *run) refresh(ctx SpecContext) v1alpha1.ReviewRunStatus {
	GinkgoHelper()
	fresh := &v1alpha1.ReviewRun{}
	Expect(cluster.Get(ctx, client.ObjectKeyFromObject(r), fresh)).To(Succeed())
	r.ReviewRun = fresh
	return r.Status
}

// await waits for the status to match, and gives up at once if the run ends otherwise.
func (r *run) await(ctx SpecContext, matcher types.GomegaMatcher) {
	GinkgoHelper()
	Eventually(ctx, func() (v1alpha1.ReviewRunStatus, error) {
		status := r.refresh(ctx)
		if matches, _ := matcher.Match(status); r.Finished() && !matches {
			return status, StopTrying(fmt.Sprintf("The run ended as %s, %s: %s", status.Phase, status.Reason, r.message()))
		}
		return status, nil
	}).Should(matcher)
}

func end(phase v1alpha1.Phase, reason string) types.GomegaMatcher {
	return And(HaveField("Phase", phase), HaveField("Reason", reason))
}

func mergeReady() types.GomegaMatcher { return end(v1alpha1.PhaseSucceeded, "MergeReady") }

func openGate(gate string) types.GomegaMatcher {
	return And(HaveField("Phase", v1alpha1.PhaseAwaitingApproval), HaveField("Gate", gate))
}

func beForbidden(because string) types.GomegaMatcher {
	return And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring(because)))
}

// message is what `kubectl get` shows beside the run.
func (r *run) message() string {
	if ready := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return ""
}

func (r *run) children() []client.ListOption {
	return []client.ListOption{client.InNamespace(r.Namespace), client.MatchingLabels{v1alpha1.LabelRun: r.Name}}
}

func (r *run) findings(ctx SpecContext) []v1alpha1.ReviewFinding {
	GinkgoHelper()
	var list v1alpha1.ReviewFindingList
	Expect(cluster.List(ctx, &list, r.children()...)).To(Succeed())
	return list.Items
}

// jobs returns the run's Jobs for one kind of task.
func (r *run) jobs(ctx SpecContext, task string) []batchv1.Job {
	GinkgoHelper()
	var list batchv1.JobList
	Expect(cluster.List(ctx, &list, append(r.children(), client.MatchingLabels{v1alpha1.LabelTask: task})...)).To(Succeed())
	return list.Items
}

func (r *run) runningPods(ctx SpecContext) []string {
	GinkgoHelper()
	var list corev1.PodList
	Expect(cluster.List(ctx, &list, append(r.children(), client.MatchingFields{"status.phase": string(corev1.PodRunning)})...)).To(Succeed())
	var names []string
	for _, pod := range list.Items {
		names = append(names, pod.Name)
	}
	return names
}

// edit patches the run as a user would, with no regard to its version.
func (r *run) edit(ctx SpecContext, as client.Client, change func(*v1alpha1.ReviewRun)) error {
	edited := r.DeepCopy()
	change(edited)
	return as.Patch(ctx, edited, client.MergeFrom(r.ReviewRun))
}

func (r *run) annotate(ctx SpecContext, as client.Client, key, value string) error {
	return r.edit(ctx, as, func(run *v1alpha1.ReviewRun) { run.Annotations = map[string]string{key: value} })
}

func dismiss(ctx SpecContext, as client.Client, finding v1alpha1.ReviewFinding, by string) error {
	edited := finding.DeepCopy()
	edited.Spec.Triage = &v1alpha1.Triage{State: "Dismissed", By: by, Reason: "Callers pass a spare item."}
	return as.Patch(ctx, edited, client.MergeFrom(&finding))
}
