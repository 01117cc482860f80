package secrets

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

// BenchmarkScan reads Assay's own source, which speaks of tokens and keys more than most.
func BenchmarkScan(b *testing.B) {
	g := NewWithT(b)
	paths, err := filepath.Glob("../../*/*.go")
	g.Expect(err).NotTo(HaveOccurred())
	texts, size := make([]string, len(paths)), 0
	for i, path := range paths {
		data, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		texts[i], size = string(data), size+len(data)
		new(Scanner).Scan(path, texts[i])
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		scanner := new(Scanner)
		for i, text := range texts {
			scanner.Mask(paths[i], text)
		}
	}
}

// BenchmarkFirstScan is what a process pays once.
func BenchmarkFirstScan(b *testing.B) {
	for name, text := range map[string]string{
		"plain":    "token := request.Header.Get(key)\npassword := lookUp(user)\nurl := \"https://example.com\"\n",
		"token":    fake("github-token").Line,
		"api-key":  fake("api-key").Line,
		"password": fake("password").Line,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				builtIn = sync.OnceValue(loadCatalog)
				new(Scanner).Scan("main.go", text)
			}
		})
	}
}
