package program

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

var samples = map[string]string{
	"SARIF": `{"runs":[{"tool":{"driver":{"rules":[{"id":"r","defaultConfiguration":{"level":"error"}}]}},"results":[
		{"ruleId":"r","message":{"text":"m"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a%20b.go"},"region":{"startLine":3,"endLine":3}}}]},
		{"ruleId":"r","kind":"pass","locations":[{}]}]}]}`,
	"RDJSON":     `{"severity":"error","diagnostics":[{"message":"m","code":{"value":"r"},"location":{"path":"a b.go","range":{"start":{"line":3},"end":{"line":3}}}}]}`,
	"Checkstyle": `<?xml version="1.0" encoding="UTF-8"?><checkstyle><file name="a b.go"><error line="3" severity="error" source="r" message="m"/></file></checkstyle>`,
	"Buf":        `{"path":"a b.go","start_line":3,"end_line":9,"type":"r","message":"m"}` + "\n",
}

func TestEachFormatIsReadAndNoOtherPassesForClean(t *testing.T) {
	g := NewWithT(t)
	for name, format := range formats {
		g.Expect(format.parse([]byte(samples[name]))).To(Equal([]diagnostic{{"a b.go", 3, 3, "error", "r", "m"}}), name)
		for _, other := range []string{`{"issues":[1]}`, "<html></html>", "3 problems"} {
			g.Expect(format.parse([]byte(other))).Error().To(HaveOccurred(), "%s: %s", name, other)
		}
	}
}

func FuzzFormats(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		for name, format := range formats {
			if found, err := format.parse(output); err == nil && len(found) > len(output) {
				t.Errorf("%s found %d diagnostics in %d bytes", name, len(found), len(output))
			}
		}
	})
}

func TestNoPathLeadsOutOfAWorkspace(t *testing.T) {
	g, parent := NewWithT(t), t.TempDir()
	w, err := newWorkspace(parent)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(w.writeTree(headDir, map[string][]string{"../../../out": {"x"}, "/abs": {"x"}, ".Git/config": {"x"}, "a/-b": {"x"}, "gone": nil})).To(Succeed())
	g.Expect(filepath.Glob(w.path(headDir) + "/*")).To(ConsistOf(w.path(headDir + "/a")))
	w.remove()
	g.Expect(os.ReadDir(parent)).To(BeEmpty())
}
