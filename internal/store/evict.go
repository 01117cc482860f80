package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

const (
	// overhead is charged to each blob for its directory and its last block.
	overhead = 8 << 10
	// abandonedAfter is when a file being written is taken for a dead process's.
	abandonedAfter = time.Hour
)

// commit makes room for a finished file and moves it into place.
func (s *Store) commit(temp, id, sum string, size int64) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // closing the file frees it in any case

	s.removeAbandoned()
	dir := s.blobDir(id)
	replaced := filesIn(dir)
	// The count only grows between evictions, and is written first. So a replaced
	// blob or a crash makes it too high, which the next eviction corrects.
	used, known := s.used()
	if size += overhead; !known || used > s.maxBytes-size {
		used = s.evict(s.maxBytes-size, dir)
	}
	if err := os.WriteFile(s.sizePath(), strconv.AppendInt(nil, used+size, 10), 0o600); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return err
	}
	path := filepath.Join(dir, sum)
	touch(temp)
	if err := os.Rename(temp, path); err != nil {
		return err
	}
	for _, old := range replaced {
		if old.path != path {
			_ = os.Remove(old.path) // else a later eviction does
		}
	}
	return nil
}

func (s *Store) sizePath() string { return filepath.Join(s.dir, "size") }

func (s *Store) used() (bytes int64, known bool) {
	text, _ := os.ReadFile(s.sizePath()) // a missing file does not parse
	bytes, err := strconv.ParseInt(string(text), 10, 64)
	return bytes, err == nil && bytes >= 0
}

// evict removes the least recently used blobs until the rest fit in room, and
// returns their size. It leaves out the blob in replacing, which is about to go.
func (s *Store) evict(room int64, replacing string) int64 {
	blobs := slices.DeleteFunc(filesIn(filepath.Dir(replacing)), func(f file) bool { return filepath.Dir(f.path) == replacing })
	var used int64
	for _, blob := range blobs {
		used += blob.size + overhead
	}
	// Freeing a tenth more spares the next writers this walk.
	room -= s.maxBytes / 10
	slices.SortFunc(blobs, func(a, b file) int { return a.usedAt.Compare(b.usedAt) })
	for _, blob := range blobs {
		if used <= room {
			break
		}
		if os.Remove(blob.path) == nil {
			used -= blob.size + overhead
			_ = os.Remove(filepath.Dir(blob.path)) // stays if it holds more
		}
	}
	return used
}

func (s *Store) removeAbandoned() {
	for _, temp := range filesIn(s.tempDir()) {
		if time.Since(temp.usedAt) > abandonedAfter {
			_ = os.Remove(temp.path) // else the next writer tries
		}
	}
}

type file struct {
	path   string
	size   int64
	usedAt time.Time
}

// filesIn lists the files below dir that it can see.
func filesIn(dir string) []file {
	var files []file
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				files = append(files, file{path, info.Size(), info.ModTime()})
			}
		}
		return nil
	})
	return files
}
