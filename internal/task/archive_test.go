package task_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

func archive(t *testing.T, write func(io.Writer) error) *os.File {
	t.Helper()
	g := NewWithT(t)
	file, err := os.Create(filepath.Join(t.TempDir(), "archive"))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(file.Close()).To(Succeed()) })
	g.Expect(write(file)).To(Succeed())
	return file
}

func TestASliceGetsOnlyItsOwnEvidence(t *testing.T) {
	g := NewWithT(t)
	const odd = "../a\t\"b\\.go"
	all := task.Evidence{
		Intent:   "Fix the cart",
		Guidance: map[string]string{"AGENTS.md": "Wrap errors.", "web/AGENTS.md": "Use hooks."},
		Documents: []review.Document{
			{Path: odd, Guidance: []string{"AGENTS.md"}, Hunks: []review.Hunk{{Heading: "one"}, {Heading: "two"}, {Heading: "three"}}},
			{Path: "web/app.ts", Guidance: []string{"web/AGENTS.md"}, Hunks: []review.Hunk{{}}},
		},
	}
	file := archive(t, func(w io.Writer) error { return task.WriteEvidence(w, all) })

	slice := review.Slice{Parts: []review.Part{{Path: odd, From: 2, To: 3}, {Path: odd, To: 1}}}
	g.Expect(task.ReadEvidence(file, slice)).To(Equal(task.Evidence{
		Intent:   "Fix the cart",
		Guidance: map[string]string{"AGENTS.md": "Wrap errors."}, Checklists: map[string]task.Checklist{},
		Documents: []review.Document{{Path: odd, Guidance: []string{"AGENTS.md"}, Hunks: []review.Hunk{{Heading: "one"}, {Heading: "three"}}}},
	}))

	_, err := task.ReadEvidence(file, review.Slice{Parts: []review.Part{{Path: "gone.go", To: 1}}})
	g.Expect(err).To(MatchError(ContainSubstring("gone.go")))
}

func TestTheSnapshotIsReadOnlyForFilesOutsideTheSlice(t *testing.T) {
	g := NewWithT(t)
	file := archive(t, func(w io.Writer) error {
		return task.WriteSnapshot(w, task.Snapshot{Files: map[string]review.Version{"b.go": {Lines: []string{"b"}}}})
	})
	loads := 0
	evidence := task.Evidence{Documents: []review.Document{{Path: "a.go", Head: review.Version{Lines: []string{"a"}}}}}
	read := evidence.ReadHead(func() (task.Snapshot, error) {
		loads++
		return task.ReadSnapshot(file)
	})
	g.Expect(read("a.go")).To(Equal([]string{"a"}))
	g.Expect(loads).To(BeZero())
	g.Expect(read("b.go")).To(Equal([]string{"b"}))
}
