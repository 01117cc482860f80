//go:build e2e

package e2e

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"assay.dev/assay/test/scenario"
)

// injectSidecar does as a service mesh does: every pod of the namespace gets a container that never ends.
func injectSidecar(ctx SpecContext, namespace string) {
	GinkgoHelper()
	hook := &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		var pod corev1.Pod
		if err := json.Unmarshal(request.Object.Raw, &pod); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		worker := pod.Spec.Containers[0]
		pod.Spec.Containers = append([]corev1.Container{{
			Name: "sidecar", Image: worker.Image, SecurityContext: worker.SecurityContext, Command: []string{"git", "hash-object", "--stdin"}, Stdin: true,
		}}, worker)
		injected, err := json.Marshal(&pod)
		if err != nil {
			return admission.Errored(http.StatusInternalServerError, err)
		}
		return admission.PatchResponseFromRaw(request.Object.Raw, injected)
	})}
	certificate, key, err := cert.GenerateSelfSignedCertKey(cluster.HostIP, nil, nil)
	Expect(err).NotTo(HaveOccurred())
	server := &httptest.Server{
		Listener: scenario.Must(cluster.Listen(ctx)), Config: &http.Server{Handler: hook},
		TLS: &tls.Config{Certificates: []tls.Certificate{scenario.Must(tls.X509KeyPair(certificate, key))}},
	}
	server.StartTLS()
	DeferCleanup(server.Config.Close)
	configuration := &admissionregistrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		Webhooks: []admissionregistrationv1.MutatingWebhook{{
			Name: "sidecar.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionregistrationv1.SideEffectClassNone),
			ClientConfig:      admissionregistrationv1.WebhookClientConfig{URL: &server.URL, CABundle: certificate},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
				Rule:       admissionregistrationv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	}
	Expect(cluster.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) error { return cluster.Delete(ctx, configuration) })
}

var _ = Describe("With an injected sidecar that never exits", Label("sidecar"), func() {
	It("a run finishes, and its pods are removed", func(ctx SpecContext) {
		p := newProject(ctx)
		injectSidecar(ctx, p.Namespace)
		p.Configure(ctx)
		r := p.Review(ctx, scenario.CleanChange)
		r.Await(ctx, scenario.MergeReady())

		pods := func() ([]corev1.Pod, error) {
			var list corev1.PodList
			err := cluster.List(ctx, &list, r.Children()...)
			return list.Items, err
		}
		Expect(pods()).To(ContainElement(HaveField("Spec.Containers", ContainElement(HaveField("Name", "sidecar")))))
		Eventually(ctx, r.RunningPods).Should(BeEmpty())
	})
})
