package cli

import (
	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/cli/manifest"
)

const maxAuthorBytes = 1 << 20

func readAuthor(path string) (author v1alpha1.Author, err error) {
	if path == "" {
		return author, nil
	}
	data, err := readWhole(path, maxAuthorBytes)
	if err != nil {
		return author, err
	}
	return manifest.Author(data)
}
