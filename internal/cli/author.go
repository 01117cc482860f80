package cli

import (
	"fmt"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/cli/manifest"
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
	return manifest.Author(data)
}
