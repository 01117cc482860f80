package git

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/gittest"
)

func TestOriginsFetchOnlyWhatTheyNeed(t *testing.T) {
	g, r := NewWithT(t), gittest.New(t)
	r.Write("a [1].go", "one\n")
	r.Commit("Start")
	r.Write("a [1].go", "one\nguard\n")
	fix := r.Commit("Fix the incident")
	r.Write("a [1].go", "zero\none\nguard\n")
	r.Commit("Count from zero")
	for range depths[0] {
		r.Git("commit", "-q", "--allow-empty", "-m", "Wait")
	}
	r.Branch("feature")
	r.Write("a [1].go", "zero\n")
	r.Commit("Simplify")
	for _, legacy := range []bool{false, true} {
		fetched, err := fetch(t, Remote{URL: r.Serve(gittest.Options{Legacy: legacy}).URL}, Refs{Base: "main", Head: "feature"})
		g.Expect(err).NotTo(HaveOccurred())
		origins, _, err := fetched.Origins(t.Context(), map[string][]int{"a [1].go": {2, 3}}, func(m string) bool { return strings.Contains(m, "incident") })
		g.Expect(origins, err).To(ConsistOf(And(HaveField("Line", 3), HaveField("Commit", fix))))
	}
}
