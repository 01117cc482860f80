package credential

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// Reasons for which a run may not have what it names.
const (
	ProfileNotFound review.Reason = "ProfileNotFound"
	HostNotAllowed  review.Reason = "HostNotAllowed"
)

// Policy is what the manager's administrator allows.
type Policy struct {
	// Namespace is the manager's, whose profiles may be shared.
	Namespace string
	// AllowedHosts are globs of the hosts that repositories may be on. With none, any will do.
	AllowedHosts []string
}

func matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(strings.ToLower(glob), name) // a bad glob allows nothing
		return matched
	})
}

// Profile returns a namespace's own profile of that name, or else one that is shared with it.
func (p *Policy) Profile(ctx context.Context, profiles client.Reader, namespace, name string) (*v1alpha1.ReviewProfile, error) {
	own := &v1alpha1.ReviewProfile{}
	if err := profiles.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, own); !apierrors.IsNotFound(err) {
		return own, err
	}
	return p.Shared(ctx, profiles, namespace, name)
}

// Shared returns a profile of the manager's namespace, if it is shared with that one now.
func (p *Policy) Shared(ctx context.Context, profiles client.Reader, namespace, name string) (*v1alpha1.ReviewProfile, error) {
	shared := &v1alpha1.ReviewProfile{}
	if err := profiles.Get(ctx, client.ObjectKey{Namespace: p.Namespace, Name: name}, shared); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if !matches(shared.Spec.SharedWith, namespace) {
		return nil, review.Fail(ProfileNotFound, "ReviewProfile %q does not exist in namespace %s; create it", name, namespace)
	}
	return shared, nil
}

// CheckHosts refuses a URL whose host is not allowed. Empty ones pass.
func (p *Policy) CheckHosts(addresses ...string) error {
	for _, address := range addresses {
		host, _, _ := strings.Cut(address[strings.Index(address, "@")+1:], ":")
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			host = parsed.Hostname()
		}
		if address != "" && len(p.AllowedHosts) > 0 && !matches(p.AllowedHosts, strings.ToLower(host)) {
			return review.Fail(HostNotAllowed, "the host %q is not among the installation's allowedHosts; ask its administrator", host)
		}
	}
	return nil
}
