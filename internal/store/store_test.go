package store_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/store"
)

const megabyte = 1 << 20

func open(t testing.TB, dir string, maxBytes int64) *store.Store {
	s, err := store.Open(dir, maxBytes)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func put(s *store.Store, key, content string) error {
	return s.Put("team", key, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

func get(s *store.Store, key string) (string, error) {
	file, err := s.Open("team", key)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

func blobs(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "v1", "blobs", "*", "*"))
	return paths
}

func bytesIn(dir string) (total int64) {
	for _, path := range blobs(dir) {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
	}
	return total
}

func TestABlobIsReadBackByAnotherProcessAndReplacedWhole(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	s := open(t, dir, megabyte)
	g.Expect(get(s, "../a")).Error().To(MatchError(fs.ErrNotExist))
	for _, content := range []string{"first", "", "third", "third"} {
		g.Expect(put(s, "../a", content)).To(Succeed())
		g.Expect(get(open(t, dir, megabyte), "../a")).To(Equal(content))
		g.Expect(blobs(dir)).To(HaveLen(1))
	}
}

func TestScopesNeverMeet(t *testing.T) {
	g, s := NewWithT(t), open(t, t.TempDir(), megabyte)
	g.Expect(s.PutJSON("a", "b/c", 7)).To(Succeed())
	var got int
	g.Expect(s.GetJSON("a", "b/c", &got)).To(BeTrue())
	g.Expect(got).To(Equal(7))
	g.Expect(s.GetJSON("a", "b/c", new(string))).To(BeFalse())
	g.Expect([]bool{s.Has("a/b", "c"), s.Has("ab", "/c"), s.Has("A", "b/c"), s.Has("x", "../a/b/c")}).To(HaveEach(BeFalse()))
}

func TestAFailedPutChangesNothing(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	s, broken := open(t, dir, megabyte), errors.New("broken")
	g.Expect(put(s, "a", "kept")).To(Succeed())
	g.Expect(s.Put("team", "a", func(io.Writer) error { return broken })).To(MatchError(broken))
	g.Expect(put(s, "a", strings.Repeat("x", megabyte+1))).To(MatchError(ContainSubstring(`"a": it is larger than the whole store`)))
	g.Expect(s.Put("team", "a", func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 2*megabyte))
		return nil
	})).NotTo(Succeed(), "even if the writer ignores the error")
	g.Expect(get(s, "a")).To(Equal("kept"))
	g.Expect(os.ReadDir(filepath.Join(dir, "v1", "tmp"))).To(BeEmpty())
}

func TestTheLeastRecentlyUsedBlobGoesAndStaysReadableWhileOpen(t *testing.T) {
	g, s := NewWithT(t), open(t, t.TempDir(), megabyte)
	large := strings.Repeat("x", megabyte/4)
	g.Expect(put(s, "a", large)).To(Succeed())
	g.Expect(put(s, "b", large)).To(Succeed())
	reader, err := s.Open("team", "b")
	g.Expect(err).NotTo(HaveOccurred())
	defer reader.Close()
	g.Expect(put(s, "c", large)).To(Succeed())
	g.Expect(s.Has("team", "a")).To(BeTrue())
	g.Expect(put(s, "d", large)).To(Succeed())
	g.Expect([]bool{s.Has("team", "a"), s.Has("team", "b"), s.Has("team", "c"), s.Has("team", "d")}).To(Equal([]bool{true, false, true, true}))
	g.Expect(io.ReadAll(reader)).To(HaveLen(len(large)))
}

func TestADamagedBlobIsAMissUntilWrittenAgain(t *testing.T) {
	for _, damage := range []string{"", "conten", "cOntent"} {
		g, dir := NewWithT(t), t.TempDir()
		s := open(t, dir, megabyte)
		g.Expect(put(s, "a", "content")).To(Succeed())
		g.Expect(os.WriteFile(blobs(dir)[0], []byte(damage), 0o600)).To(Succeed())
		g.Expect(get(s, "a")).Error().To(MatchError(fs.ErrNotExist))
		g.Expect(s.Has("team", "a")).To(BeFalse())
		g.Expect(put(s, "a", "content")).To(Succeed())
		g.Expect(get(s, "a")).To(Equal("content"))
	}
}

func TestItRecoversFromCrashesAndCleaners(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	s, half := open(t, dir, megabyte), strings.Repeat("x", megabyte/2+1)
	g.Expect(os.RemoveAll(dir)).To(Succeed())
	g.Expect(put(s, "a", half)).To(Succeed())

	abandoned := filepath.Join(dir, "v1", "tmp", "1")
	g.Expect(os.WriteFile(abandoned, nil, 0o600)).To(Succeed())
	g.Expect(os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "v1", "size"), nil, 0o600)).To(Succeed())
	g.Expect(put(s, "b", half)).To(Succeed())
	g.Expect(blobs(dir)).To(HaveLen(1))
	g.Expect(abandoned).NotTo(BeAnExistingFile())
}

func TestOnlyItsOwnerCanReadIt(t *testing.T) {
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "cache")
	g.Expect(put(open(t, dir, megabyte), "a", "content")).To(Succeed())
	g.Expect(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		g.Expect(info.Mode().Perm()&0o077).To(BeZero(), path)
		return err
	})).To(Succeed())
}

// Each Store has its own lock file descriptor, so they meet as processes do.
func TestStoresSharingADirectoryKeepBlobsWholeAndWithinTheCap(t *testing.T) {
	const size = 100_000
	dir := t.TempDir()
	var writers sync.WaitGroup
	for writer := range 6 {
		s := open(t, dir, megabyte)
		writers.Go(func() {
			for i := range 40 {
				if err := put(s, fmt.Sprint(i%20), strings.Repeat(fmt.Sprint(writer), size)); err != nil {
					t.Error(err)
				}
				got, err := get(s, fmt.Sprint(i%20))
				if !errors.Is(err, fs.ErrNotExist) && (err != nil || strings.Count(got, got[:1]) != size) {
					t.Errorf("read %d mixed bytes: %v", len(got), err)
				}
			}
		})
	}
	writers.Wait()
	NewWithT(t).Expect(bytesIn(dir)).To(And(BeNumerically(">", 0), BeNumerically("<=", megabyte)))
}

func BenchmarkOpenPutGet(b *testing.B) {
	for _, existing := range []int{0, 5000} {
		b.Run(fmt.Sprint(existing, " blobs"), func(b *testing.B) {
			g, dir := NewWithT(b), b.TempDir()
			for i := range existing {
				g.Expect(put(open(b, dir, 1<<40), fmt.Sprint(i), "content")).To(Succeed())
			}
			for b.Loop() {
				s := open(b, dir, 1<<40)
				g.Expect(put(s, "a", "content")).To(Succeed())
				g.Expect(get(s, "a")).To(Equal("content"))
			}
		})
	}
}
