package workerapi

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups="",namespace=system,resources=secrets,verbs=create;update

const (
	year = 365 * 24 * time.Hour
	// A certificate is replaced only at a start, so it must outlast any uptime.
	validity    = 10 * year
	renewBefore = 5 * year
)

// Certificate is the worker API's self-signed certificate.
type Certificate struct {
	TLS tls.Certificate
	// PEM is what pods trust.
	PEM string
}

// EnsureCertificate returns the certificate for host that the Secret holds, and
// makes one if need be. It is kept so that pods trust the manager across its restarts.
func EnsureCertificate(ctx context.Context, c client.Client, name client.ObjectKey, host string) (certificate Certificate, err error) {
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	err = retry.OnError(retry.DefaultRetry, raced, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}, Type: corev1.SecretTypeTLS}
		if err := c.Get(ctx, name, secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		if certificate, err = load(secret, host); err == nil {
			return nil
		}
		if secret.Data, err = generate(host); err != nil {
			return err
		}
		if certificate, err = load(secret, host); err != nil {
			return err
		}
		if secret.ResourceVersion == "" {
			return c.Create(ctx, secret)
		}
		return c.Update(ctx, secret)
	})
	if err != nil {
		return Certificate{}, fmt.Errorf("keeping the worker API's certificate in Secret %s: %w", name, err)
	}
	return certificate, nil
}

func load(secret *corev1.Secret, host string) (Certificate, error) {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return Certificate{}, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(pair.Leaf)
	_, err = pair.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots, CurrentTime: time.Now().Add(renewBefore)})
	return Certificate{TLS: pair, PEM: string(secret.Data[corev1.TLSCertKey])}, err
}

func generate(host string) (map[string][]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "assay"},
		DNSNames:  []string{host},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(validity),
		// It is its own authority, and some of git's TLS libraries want it to say so.
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	return map[string][]byte{
		corev1.TLSCertKey:       pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		corev1.TLSPrivateKeyKey: keyPEM,
	}, err
}
