package manifest

import (
	"sigs.k8s.io/yaml"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/config/crd"
)

// Author reads a document that holds a run's spec.author.
func Author(data []byte) (author v1alpha1.Author, err error) {
	object := Object{}
	if err := yaml.UnmarshalStrict(data, &object); err != nil {
		return author, err
	}
	schema := schemaOf(crd.ReviewRun).Properties["spec"].Properties["author"]
	if err := complete(&schema, object); err != nil {
		return author, err
	}
	err = yaml.Unmarshal(data, &author)
	return author, err
}
