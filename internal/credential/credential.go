// Package credential reads the Secrets that profiles and repositories name.
//
// It reads each one when it is needed and never through an informer, so the
// manager neither watches nor holds the cluster's other Secrets.
package credential

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Reasons for which a profile or a repository cannot be used.
const (
	SecretNotFound review.Reason = "SecretNotFound"
	InvalidProfile review.Reason = "InvalidProfile"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get

// Secrets reads the Secrets of one namespace.
type Secrets struct {
	Reader    client.Reader
	Namespace string
}

// Endpoints returns a profile's models with their keys.
func (s Secrets) Endpoints(ctx context.Context, spec *v1alpha1.ReviewProfileSpec) ([]model.Endpoint, error) {
	_, endpoints, err := profile.Resolve(spec)
	if err != nil {
		return nil, review.Fail(InvalidProfile, "%s", err)
	}
	for i := range endpoints {
		if endpoints[i].APIKey, err = s.value(ctx, spec.Models[i].SecretRef, "apiKey"); err != nil {
			return nil, err
		}
	}
	return endpoints, nil
}

// ForgeToken returns a repository's token, which is empty if it names none.
func (s Secrets) ForgeToken(ctx context.Context, spec *v1alpha1.ReviewRepositorySpec) (string, error) {
	return s.value(ctx, spec.SecretRef, "token")
}

// CheckClone confirms that the clone credential has the keys that the URL needs.
func (s Secrets) CheckClone(ctx context.Context, spec *v1alpha1.ReviewRepositorySpec) error {
	keys := []string{task.KeyIdentity, task.KeyKnownHosts}
	if strings.HasPrefix(spec.URL, "http") {
		keys = []string{task.KeyUsername, task.KeyPassword}
	}
	for _, key := range keys {
		if _, err := s.value(ctx, spec.CloneSecretRef, key); err != nil {
			return err
		}
	}
	return nil
}

func (s Secrets) value(ctx context.Context, ref *v1alpha1.SecretReference, key string) (string, error) {
	if ref == nil {
		return "", nil
	}
	var secret corev1.Secret
	err := s.Reader.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: ref.Name}, &secret)
	if apierrors.IsNotFound(err) {
		return "", review.Fail(SecretNotFound, "Secret %q does not exist; create it with the key %s", ref.Name, key)
	}
	if err != nil {
		return "", fmt.Errorf("reading Secret %q: %w", ref.Name, err)
	}
	// A key that was saved to a file usually ends in a newline.
	value := strings.TrimSpace(string(secret.Data[key]))
	if value == "" {
		return "", review.Fail(SecretNotFound, "Secret %q needs a value for the key %s", ref.Name, key)
	}
	return value, nil
}
