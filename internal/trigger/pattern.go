package trigger

import (
	"context"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

var (
	memberPath = regexp.MustCompile(`^[a-z0-9_.][a-z0-9_./-]*$`)
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
)

// member returns the name of the ReviewRepository that a pattern has for a repository,
// which it creates at the first webhook. Only the path comes from the webhook, so the
// token goes to no other host.
func (t *Triggers) member(ctx context.Context, pattern *v1alpha1.ReviewRepository, urls []string) (string, error) {
	for _, url := range urls {
		path, below := strings.CutPrefix(pathOf(url), strings.TrimSuffix(pathOf(pattern.Spec.URL), "*"))
		if !below || !memberPath.MatchString(path) {
			continue
		}
		member := &v1alpha1.ReviewRepository{ObjectMeta: metav1.ObjectMeta{
			Namespace: pattern.Namespace, Name: owned.Fit(pattern.Name+"-"+notInName.ReplaceAllString(path, "-"), "-"+review.Digest(pattern.Name, path)[:5]),
		}}
		err := t.client.Get(ctx, client.ObjectKeyFromObject(member), member)
		if !apierrors.IsNotFound(err) {
			return member.Name, err
		}
		member.OwnerReferences, member.Spec = []metav1.OwnerReference{series.Owner(pattern)}, memberSpec(pattern, path)
		member.Annotations = map[string]string{annotationPath: path}
		return member.Name, client.IgnoreAlreadyExists(t.client.Create(ctx, member))
	}
	return "", errElsewhere
}

// annotationPath holds what the * of its pattern stands for in a member.
const annotationPath = "assay.dev/path"

func memberSpec(pattern *v1alpha1.ReviewRepository, path string) v1alpha1.ReviewRepositorySpec {
	spec := *pattern.Spec.DeepCopy()
	spec.URL = strings.TrimSuffix(spec.URL, "*") + path + ".git"
	return spec
}

// syncMembers passes a pattern's changes on.
func (v *visit) syncMembers(ctx context.Context) error {
	var list v1alpha1.ReviewRepositoryList
	if err := v.client.List(ctx, &list, client.InNamespace(v.key.Namespace)); err != nil {
		return err
	}
	for i := range list.Items {
		member := &list.Items[i]
		if spec := memberSpec(v.repository, member.Annotations[annotationPath]); metav1.IsControlledBy(member, v.repository) && !equality.Semantic.DeepEqual(spec, member.Spec) {
			member.Spec = spec
			if err := v.client.Update(ctx, member); err != nil {
				return err
			}
		}
	}
	return nil
}

// watchedSince is when reviews of a repository began. The webhook that creates a member is about a change just before that.
func watchedSince(repository *v1alpha1.ReviewRepository) time.Time {
	if repository.Annotations[annotationPath] != "" {
		return repository.CreationTimestamp.Add(-safetyPoll)
	}
	return repository.CreationTimestamp.Time
}
