//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/scenario"
)

var _ = Describe("A pod that is not of Assay's Jobs", func() {
	It("is refused by the manager, though it runs the worker with a token for it", func(ctx SpecContext) {
		p := newProject(ctx, scenario.HoldReviews)
		p.Configure(ctx)
		editor := p.User(ctx, "editor", "edit")
		r := p.Review(ctx, scenario.CleanChange)
		p.AwaitCalls(ctx, 1)
		template := r.Jobs(ctx, "review")[0].Spec.Template
		stranger := &corev1.Pod{ObjectMeta: p.Meta("stranger"), Spec: template.Spec}
		stranger.Annotations, stranger.Labels = template.Annotations, template.Labels

		By("copying a Job's pod whole")
		Expect(editor.Create(ctx, stranger.DeepCopy())).To(scenario.BeForbidden("only Assay may set the label"))

		By("copying it without the guarded label, and naming one of the run's Jobs as its owner")
		delete(stranger.Labels, v1alpha1.LabelRunUID)
		// A live Job would adopt the pod by this label, and fail by its exit. A finished one leaves it alone.
		delete(stranger.Labels, batchv1.ControllerUidLabel)
		prepare := func(ctx SpecContext) *batchv1.Job { return &r.Jobs(ctx, "prepare")[0] }
		Eventually(ctx, prepare).ShouldNot(HaveField("Status.CompletionTime", BeNil()))
		owner := prepare(ctx)
		stranger.OwnerReferences = []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: owner.Name, UID: owner.UID, Controller: new(true)}}
		Expect(editor.Create(ctx, stranger)).To(Succeed())
		Eventually(ctx, func() (corev1.PodPhase, error) {
			err := cluster.Get(ctx, client.ObjectKeyFromObject(stranger), stranger)
			return stranger.Status.Phase, err
		}).Should(Equal(corev1.PodFailed))
		Expect(stranger.Status.ContainerStatuses[0].State.Terminated.Message).To(ContainSubstring("not that of a pod of one of Assay's Jobs"))
		Expect(p.Model.Requests()).To(HaveLen(1))

		p.Model.Release("reviews")
		r.Await(ctx, scenario.MergeReady())
	})
})
