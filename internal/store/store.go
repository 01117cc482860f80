// Package store keeps blobs in a directory of bounded size. It is a cache: any
// blob may be evicted, and a damaged one reads as missing.
//
// Several processes may share a directory. Its layout is
//
//	v1/blobs/ID/SUM  a blob; ID is a digest of scope and key, SUM a checksum of the content
//	v1/tmp/          blobs being written
//	v1/size          the bytes in use, so that opening the store walks no blobs
//	v1/lock          held to add and evict blobs
package store

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"assay.dev/assay/internal/review"
)

const (
	layout  = "v1"
	dirMode = 0o700
)

// Store is a directory of blobs. It is safe for concurrent use.
type Store struct {
	dir      string
	maxBytes int64
	// writing queues this process's writers, which would each park a thread on the lock file.
	writing sync.Mutex
}

// Open opens the store in dir, which it creates if needed. Past maxBytes, the
// least recently used blobs are evicted.
func Open(dir string, maxBytes int64) (*Store, error) {
	if maxBytes <= 0 {
		return nil, fmt.Errorf("the store's size must be above zero, not %d", maxBytes)
	}
	s := &Store{dir: filepath.Join(dir, layout), maxBytes: maxBytes}
	if err := os.MkdirAll(s.tempDir(), dirMode); err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return s, nil
}

// Put saves what write writes, in place of any blob of that scope and key. If it
// fails, or the blob is larger than the store, nothing is saved.
func (s *Store) Put(scope, key string, write func(io.Writer) error) error {
	if err := s.put(review.Digest(scope, key), write); err != nil {
		return fmt.Errorf("storing %q: %w", key, err)
	}
	return nil
}

func (s *Store) put(id string, write func(io.Writer) error) error {
	// People clear caches at any time.
	if err := os.MkdirAll(s.tempDir(), dirMode); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.tempDir(), "")
	if err != nil {
		return err
	}
	defer func() { _ = file.Close(); _ = os.Remove(file.Name()) }() // both fail after a commit

	// There is no fsync: the checksum tells a blob that a crash left incomplete.
	sum, limit := newChecksum(), &limiter{max: s.maxBytes}
	buffer := bufio.NewWriterSize(io.MultiWriter(limit, sum, file), 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return s.commit(file.Name(), id, sum.String(), limit.written)
}

// Open returns a blob, which stays readable if it is evicted meanwhile. A miss
// is fs.ErrNotExist.
func (s *Store) Open(scope, key string) (*os.File, error) {
	file, err := openIntact(s.blobDir(review.Digest(scope, key)))
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", key, err)
	}
	touch(file.Name())
	return file, nil
}

// Has says whether Open would succeed, and counts as a use.
func (s *Store) Has(scope, key string) bool {
	file, err := s.Open(scope, key)
	if err != nil {
		return false
	}
	_ = file.Close() // only read
	return true
}

// PutJSON saves v as JSON.
func (s *Store) PutJSON(scope, key string, v any) error {
	return s.Put(scope, key, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
}

// GetJSON reads what PutJSON saved, and says whether it could.
func (s *Store) GetJSON(scope, key string, into any) bool {
	file, err := s.Open(scope, key)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // only read
	return json.NewDecoder(file).Decode(into) == nil
}

func (s *Store) blobDir(id string) string { return filepath.Join(s.dir, "blobs", id) }

func (s *Store) tempDir() string { return filepath.Join(s.dir, "tmp") }

// touch records a use. If it fails, the blob is merely evicted sooner.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// limiter stops a blob as soon as it outgrows the store.
type limiter struct{ written, max int64 }

func (l *limiter) Write(p []byte) (int, error) {
	if l.written += int64(len(p)); l.written > l.max {
		return 0, fmt.Errorf("it is larger than the whole store (%d bytes); raise the store's size", l.max)
	}
	return len(p), nil
}
