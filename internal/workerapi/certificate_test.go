package workerapi

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func TestTheCertificateIsKeptWhileItFitsTheHost(t *testing.T) {
	g, api := NewWithT(t), fake.NewClientBuilder().Build()
	ensure := func(host string) string {
		certificate, err := EnsureCertificate(t.Context(), api, client.ObjectKey{Namespace: "system", Name: "tls"}, host)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(certificate.TLS.Leaf.DNSNames).To(ConsistOf(host))
		return certificate.PEM
	}

	first := ensure("assay.system.svc")
	g.Expect(ensure("assay.system.svc")).To(Equal(first))
	renamed := ensure("renamed.system.svc")
	g.Expect(ensure("renamed.system.svc")).To(Equal(renamed))
}
