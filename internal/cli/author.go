package cli

import (
	"fmt"

	"sigs.k8s.io/yaml"

	"assay.dev/assay/api/v1alpha1"
)

const maxAuthorBytes = 1 << 20

func readAuthor(path string) (author v1alpha1.Author, err error) {
	if path == "" {
		return author, nil
	}
	data, err := readUpTo(path, maxAuthorBytes+1)
	switch {
	case err != nil:
		return author, err
	case len(data) > maxAuthorBytes:
		return author, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	err = yaml.UnmarshalStrict(data, &author)
	return author, err
}
