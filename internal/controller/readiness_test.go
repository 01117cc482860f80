package controller_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

var _ = Describe("Readiness", func() {
	DescribeTable("names a missing Secret, and follows once it is there",
		func(ctx SpecContext, key string, describe func(metav1.ObjectMeta, *v1alpha1.SecretReference) client.Object) {
			p := newProject(ctx)
			object := describe(p.Meta("sample"), &v1alpha1.SecretReference{Name: "late"})
			current := func() (client.Object, error) {
				return object, cluster.Get(ctx, client.ObjectKeyFromObject(object), object)
			}

			Expect(cluster.Create(ctx, object)).To(Succeed())
			Eventually(ctx, current).Should(HaveField("Status.Conditions", ConsistOf(And(
				HaveField("Status", metav1.ConditionFalse), HaveField("Message", And(ContainSubstring(`"late"`), ContainSubstring(key))),
			))))

			Expect(cluster.Create(ctx, &corev1.Secret{ObjectMeta: p.Meta("late"), StringData: map[string]string{key: "value"}})).To(Succeed())
			Eventually(ctx, current).Should(HaveField("Status.Conditions", ConsistOf(HaveField("Status", metav1.ConditionTrue))))
		},
		Entry("of a profile", "apiKey", func(name metav1.ObjectMeta, secret *v1alpha1.SecretReference) client.Object {
			return &v1alpha1.ReviewProfile{ObjectMeta: name, Spec: v1alpha1.ReviewProfileSpec{
				Models: []v1alpha1.Model{{Name: "main", Provider: "OpenAI", Model: "m", URL: "https://model.invalid/v1", SecretRef: secret}},
			}}
		}),
		Entry("of a repository", "token", func(name metav1.ObjectMeta, secret *v1alpha1.SecretReference) client.Object {
			return &v1alpha1.ReviewRepository{ObjectMeta: name, Spec: v1alpha1.ReviewRepositorySpec{URL: "https://git.invalid/acme/shop.git", SecretRef: secret}}
		}),
	)
})
