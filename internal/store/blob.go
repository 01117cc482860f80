package store

import (
	"encoding/hex"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// checksum names a blob's file. With the sum in the name, the file holds only
// the content, and one rename commits both.
type checksum struct{ hash.Hash }

func newChecksum() checksum { return checksum{crc32.NewIEEE()} }

func (c checksum) String() string { return hex.EncodeToString(c.Sum(nil)) }

// openIntact opens the blob in dir if its content still matches its name.
func openIntact(dir string) (*os.File, error) {
	// A writer may replace the file between the listing and the opening.
	for range 3 {
		versions, _ := os.ReadDir(dir) // what cannot be listed is missing
		if len(versions) == 0 {
			break
		}
		file, err := os.Open(filepath.Join(dir, versions[0].Name()))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if intact(file) {
			return file, nil
		}
		_ = file.Close() // only read
		break
	}
	return nil, fs.ErrNotExist
}

// intact checks the file and rewinds it.
func intact(file *os.File) bool {
	sum := newChecksum()
	if _, err := io.Copy(sum, file); err != nil {
		return false
	}
	_, err := file.Seek(0, io.SeekStart)
	return err == nil && sum.String() == filepath.Base(file.Name())
}
