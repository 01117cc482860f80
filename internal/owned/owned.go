// Package owned names and labels the objects that a run creates, so that each
// can be found again from the run alone.
package owned

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// maxLength is the limit on a label's value, and so on a Job's name.
const maxLength = 63

// Name gives the name of one of a run's objects. It holds a hash of the run's
// UID, so a run that is deleted and applied again meets none of its leftovers.
func Name(run *v1alpha1.ReviewRun, suffix string) string {
	// Dots would make the names of a Job's pods invalid as host names.
	return Fit(strings.ReplaceAll(run.Name, ".", "-"), "-"+review.Digest(string(run.UID))[:6]+"-"+suffix)
}

// RunLabel is the value of v1alpha1.LabelRun for a run of that name.
func RunLabel(name string) string {
	if len(name) <= maxLength {
		return name
	}
	return Fit(name, "-"+review.Digest(name)[:8])
}

// Meta is the metadata of one of a run's objects.
func Meta(run *v1alpha1.ReviewRun, suffix string) metav1.ObjectMeta {
	owner := metav1.NewControllerRef(run, v1alpha1.GroupVersion.WithKind("ReviewRun"))
	return metav1.ObjectMeta{
		Name:      Name(run, suffix),
		Namespace: run.Namespace,
		Labels: map[string]string{
			v1alpha1.LabelRun:              RunLabel(run.Name),
			v1alpha1.LabelRunUID:           string(run.UID),
			"app.kubernetes.io/managed-by": "assay",
		},
		OwnerReferences: []metav1.OwnerReference{*owner},
	}
}

// Is reports whether the object is the one that Meta describes.
func Is(object metav1.Object, run *v1alpha1.ReviewRun, suffix string) bool {
	return object.GetName() == Name(run, suffix) &&
		object.GetLabels()[v1alpha1.LabelRunUID] == string(run.UID) &&
		metav1.IsControlledBy(object, run)
}

// Fit shortens a prefix so that, with the suffix, it makes a valid name or label.
func Fit(prefix, suffix string) string {
	return strings.TrimRight(prefix[:min(len(prefix), maxLength-len(suffix))], "-.") + suffix
}

// Cancel cancels a run, if it exists.
func Cancel(ctx context.Context, c client.Client, run *v1alpha1.ReviewRun) error {
	return client.IgnoreNotFound(c.Patch(ctx, run.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"cancel":true}}`))))
}
