// Package v1alpha1 holds the four kinds of the assay.dev API group.
//
// +kubebuilder:object:generate=true
// +groupName=assay.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "assay.dev", Version: "v1alpha1"}

// AddToScheme registers the four kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&ReviewRun{}, &ReviewRunList{},
		&ReviewFinding{}, &ReviewFindingList{},
		&ReviewProfile{}, &ReviewProfileList{},
		&ReviewRepository{}, &ReviewRepositoryList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
