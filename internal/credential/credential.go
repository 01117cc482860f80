// Package credential reads the Secrets that profiles and repositories name.
//
// It reads each one when it is needed and never through an informer, so the
// manager neither watches nor holds the cluster's other Secrets.
package credential

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/knowledge"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/review"
)

// Reasons for which a profile or a repository cannot be used.
const (
	SecretNotFound    review.Reason = "SecretNotFound"
	InvalidProfile    review.Reason = "InvalidProfile"
	InvalidRepository review.Reason = "InvalidRepository"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get

// keptForges is how many forge clients are kept, with their accounts, App tokens and ETags.
const keptForges = 1024

// Vault reads Secrets past the manager's cache.
type Vault struct {
	Policy
	reader client.Reader
	forges *lru.Cache
}

// NewVault takes an uncached reader.
func NewVault(reader client.Reader, policy Policy) *Vault {
	return &Vault{policy, reader, lru.New(keptForges)}
}

// In narrows the vault to a namespace.
func (v *Vault) In(namespace string) Secrets { return Secrets{v, namespace} }

// Secrets reads the Secrets of one namespace.
type Secrets struct {
	*Vault
	namespace string
}

// Endpoints returns a profile's models with their keys.
func (s Secrets) Endpoints(ctx context.Context, spec *v1alpha1.ReviewProfileSpec) ([]model.Endpoint, error) {
	_, endpoints, err := profile.Resolve(spec)
	if err != nil {
		return nil, review.Fail(InvalidProfile, "%s", err)
	}
	for i := range endpoints {
		if endpoints[i].APIKey, err = s.Value(ctx, spec.Models[i].SecretRef, "apiKey"); err != nil {
			return nil, err
		}
	}
	return endpoints, nil
}

// Knowledge returns a profile's MCP servers with their tokens.
func (s Secrets) Knowledge(ctx context.Context, spec *v1alpha1.ReviewProfileSpec) (knowledge.Servers, error) {
	servers := profile.Knowledge(spec)
	for i := range servers {
		var err error
		if servers[i].Token, err = s.Value(ctx, spec.Lanes.Knowledge[i].SecretRef, keyToken); err != nil {
			return nil, err
		}
	}
	return servers, nil
}

// Value returns one key of a Secret, which must have it. Without a reference it is empty.
func (s Secrets) Value(ctx context.Context, ref *v1alpha1.SecretReference, key string) (string, error) {
	values, err := s.Values(ctx, ref, key)
	return values[key], err
}

// Values returns all keys of a Secret, which must have one of those named.
func (s Secrets) Values(ctx context.Context, ref *v1alpha1.SecretReference, oneOf ...string) (map[string]string, error) {
	values := map[string]string{}
	if ref == nil {
		return values, nil
	}
	var secret corev1.Secret
	err := s.reader.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: ref.Name}, &secret)
	if apierrors.IsNotFound(err) {
		return nil, review.Fail(SecretNotFound, "Secret %q does not exist; create it with the key %s", ref.Name, oneOf[0])
	}
	if err != nil {
		return nil, fmt.Errorf("reading Secret %q: %w", ref.Name, err)
	}
	for key, value := range secret.Data {
		// A key that was saved to a file usually ends in a newline.
		values[key] = strings.TrimSpace(string(value))
	}
	if !slices.ContainsFunc(oneOf, func(key string) bool { return values[key] != "" }) {
		return nil, review.Fail(SecretNotFound, "Secret %q needs a value for the key %s", ref.Name, oneOf[0])
	}
	return values, nil
}
