package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
)

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return data, errors.Join(err, file.Close())
}

// readWhole refuses a file of more than limit bytes.
func readWhole(path string, limit int64) ([]byte, error) {
	data, err := readUpTo(path, limit+1)
	if err == nil && int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	return data, err
}
