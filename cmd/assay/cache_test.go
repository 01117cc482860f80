package main

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/planted"
)

func (l *laptop) cacheFiles() (paths []string) {
	l.Expect(filepath.WalkDir(l.cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})).To(Succeed())
	return paths
}

// cacheText is all that the cache holds, with archives unpacked.
func (l *laptop) cacheText() string {
	var text bytes.Buffer
	for _, path := range l.cacheFiles() {
		data, err := os.ReadFile(path)
		l.Expect(err).NotTo(HaveOccurred())
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			text.Write(data)
			continue
		}
		for _, file := range archive.File {
			entry, err := file.Open()
			l.Expect(err).NotTo(HaveOccurred())
			l.Expect(io.Copy(&text, entry)).Error().NotTo(HaveOccurred())
		}
	}
	return text.String()
}

func TestARepeatMakesNoCall(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("cart/total.go", brokenCart)
	first := l.review()
	calls := len(l.model.Requests())
	again := l.review()
	l.Expect(l.model.Requests()).To(HaveLen(calls))
	l.Expect(again.Files).To(ConsistOf(HaveField("Reused", true)))
	l.Expect(again.Findings).To(ConsistOf(And(HaveField("Finding", first.Findings[0].Finding), HaveField("Carried", true))))

	// A commit belongs to no series, so there the cached replies answer.
	detached := l.review("--head", l.repo.Git("rev-parse", "HEAD")[:40])
	l.Expect(detached.Usage).To(And(HaveField("Calls", BeZero()), HaveField("CacheHits", first.Usage.Calls)))
	detached.Usage = first.Usage
	l.Expect(detached.Report).To(Equal(first.Report))

	l.review("--no-cache")
	l.Expect(l.model.Requests()).To(HaveLen(2 * calls))
}

func TestNoCacheWritesNothing(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("README.md", "A cart.\n")
	l.expectStatus(l.review("--no-cache"), 0)
	l.Expect(l.cacheFiles()).To(BeEmpty())
}

func TestABrokenCacheNeverFailsAReview(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("README.md", "A cart.\n")
	l.review()
	for _, path := range l.cacheFiles() {
		l.Expect(os.WriteFile(path, []byte("damaged"), 0o600)).To(Succeed())
	}
	l.expectStatus(l.review(), 0)

	l.env = append(l.env, "HOME="+l.file("not a directory"))
	o := l.review()
	l.expectStatus(o, 0)
	l.Expect(o.stderr).To(ContainSubstring("without a cache"))
}

func TestNoSecretReachesTheModelTheOutputOrTheCache(t *testing.T) {
	secret, key := planted.Secrets(1)[0], planted.Secrets(2)[0].Value
	l := newLaptop(t, fakemodel.Config{APIKey: key})
	l.env = append(l.env, "OPENAI_API_KEY="+key)
	l.commit("deploy/settings.txt", "region = north\n"+secret.Line+"\n")
	var seen strings.Builder
	for _, format := range []string{"text", "json", "markdown"} {
		o := l.review("-o", format)
		l.expectStatus(o, 4)
		seen.WriteString(o.stdout + o.stderr)
	}
	l.Expect(l.model.Requests()).To(HaveLen(1))
	l.Expect(l.cacheText()).To(ContainSubstring("region = north"))
	seen.WriteString(l.model.Requests()[0].Body + l.cacheText())
	l.Expect(seen.String()).NotTo(Or(ContainSubstring(secret.Value), ContainSubstring(key)))
}
