package checks

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// BenchmarkChecks gives each check a change that adds Assay's own source and manifests.
func BenchmarkChecks(b *testing.B) {
	g := NewWithT(b)
	var files []File
	size := 0
	for _, pattern := range []string{"../*/*.go", "../../config/*/*.yaml"} {
		paths, err := filepath.Glob(pattern)
		g.Expect(err).NotTo(HaveOccurred())
		for _, path := range paths {
			data, err := os.ReadFile(path)
			g.Expect(err).NotTo(HaveOccurred())
			files, size = append(files, added(path, string(data))), size+len(data)
		}
	}
	change := changeOf(b, "", files...)
	for _, c := range builtIn {
		b.Run(c.source, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				c.report(b.Context(), change)
			}
		})
	}
}
