package trigger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
)

func matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := doublestar.Match(glob, name) // the repository's status tells of a bad one
		return matched
	})
}

func watches(spec *v1alpha1.ReviewRepositorySpec, branch string) bool {
	return spec.Triggers != nil && matches(spec.Triggers.Branches, branch)
}

// overlap compares as forges do, in any letter case.
func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return strings.EqualFold(x, y) })
	})
}

// refusal says which filter a pull request does not pass, if it takes no call to tell.
func refusal(f *v1alpha1.Filters, pull *forge.PullRequest) string {
	switch {
	case pull.Draft && !f.Drafts:
		return "Draft"
	case len(f.BaseBranches) > 0 && !matches(f.BaseBranches, pull.BaseRef):
		return "BaseBranch"
	case len(f.Labels) > 0 && !overlap(f.Labels, pull.Labels), overlap(f.IgnoreLabels, pull.Labels):
		return "Label"
	case overlap(f.IgnoreAuthors, []string{pull.Author}):
		return "Author"
	}
	return ""
}

// filter says why a pull request starts no run, or nothing if it does.
func (v *visit) filter(ctx context.Context, pull *forge.PullRequest) (string, error) {
	f := &v.repository.Spec.Triggers.Filters
	if v.state.Paused {
		return "Paused", nil
	}
	if reason := refusal(f, pull); reason != "" || len(f.Paths) == 0 {
		return reason, nil
	}
	paths, complete, err := v.host.ChangedPaths(ctx, pull.Number)
	if err != nil || !complete || slices.ContainsFunc(paths, func(path string) bool { return matches(f.Paths, path) }) {
		return "", err
	}
	return "Paths", nil
}

// noteRefusal lists the pull request in the repository's status or, without a reason, takes it off.
func (v *visit) noteRefusal(ctx context.Context, head, reason string) error {
	entry := v1alpha1.Refusal{PullRequest: v.key.Number, Head: head, Reason: reason}
	return v.writeStatus(ctx, func(status *v1alpha1.ReviewRepositoryStatus) {
		if slices.Contains(status.Refusals, entry) {
			return
		}
		status.Refusals = slices.DeleteFunc(status.Refusals, func(r v1alpha1.Refusal) bool { return r.PullRequest == entry.PullRequest })
		if reason != "" {
			status.Refusals = append(status.Refusals[max(len(status.Refusals)+1-v1alpha1.MaxRefusals, 0):], entry)
		}
	})
}

func (v *visit) writeStatus(ctx context.Context, change func(*v1alpha1.ReviewRepositoryStatus)) error {
	present := v.repository
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		changed := present.DeepCopy()
		if change(&changed.Status); equality.Semantic.DeepEqual(changed.Status, present.Status) {
			return nil
		}
		err := v.client.Status().Update(ctx, changed)
		if apierrors.IsConflict(err) {
			present = &v1alpha1.ReviewRepository{}
			return cmp.Or(v.reader.Get(ctx, client.ObjectKeyFromObject(changed), present), err)
		}
		return err
	}))
}
