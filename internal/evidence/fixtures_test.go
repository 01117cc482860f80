package evidence_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/test/gittest"
)

// files is text by path. In a head, gone deletes the file.
type files map[string]string

const gone = "\x00gone"

func commit(r *gittest.Repository, message string, changed files) {
	for path, text := range changed {
		if text == gone {
			r.Remove(path)
		} else {
			r.Write(path, text)
		}
	}
	r.Commit(message)
}

// branched has base on main, and head on the branch topic, which is checked out.
func branched(t *testing.T, base, head files) *gittest.Repository {
	t.Helper()
	r := gittest.New(t)
	commit(r, "Start", base)
	r.Branch("topic")
	commit(r, "Change", head)
	return r
}

func topic() task.Spec {
	return task.Spec{Change: task.Change{Base: "main", Head: "topic"}, Settings: review.Settings{SliceTokens: 24000}}
}

func open(t *testing.T, r *gittest.Repository, spec task.Spec) *evidence.Change {
	t.Helper()
	change, err := evidence.OpenLocal(t.Context(), r.Dir, spec)
	must(t, err)
	t.Cleanup(func() { must(t, change.Close()) })
	return change
}

type prepared struct {
	review.Plan
	task.Evidence
	t *testing.T
}

func prepare(t *testing.T, base, head files) prepared {
	t.Helper()
	return prepareChange(t, open(t, branched(t, base, head), topic()))
}

// prepareChange also holds every plan to the exact cover.
func prepareChange(t *testing.T, change *evidence.Change) prepared {
	t.Helper()
	plan, all, err := change.Prepare(t.Context())
	must(t, err)
	must(t, review.ExactCover(plan.Files, plan.Slices))
	return prepared{plan, all, t}
}

func (p prepared) file(path string) review.File {
	p.t.Helper()
	i := slices.IndexFunc(p.Files, func(f review.File) bool { return f.Path == path })
	if i < 0 {
		p.t.Fatalf("the plan lacks %q: %+v", path, p.Files)
	}
	return p.Files[i]
}

func (p prepared) document(path string) *review.Document {
	p.t.Helper()
	document := review.FindDocument(p.Documents, path)
	if document == nil {
		p.t.Fatalf("%q is not read: %+v", path, p.Files)
	}
	return document
}

// fate is "read", or else what keeps the file from being read.
func (p prepared) fate(path string) string {
	p.t.Helper()
	switch f := p.file(path); {
	case f.Skipped != "":
		return "skipped: " + f.Skipped
	case f.Unreadable != "":
		return "unreadable: " + f.Unreadable
	}
	p.document(path)
	return "read"
}

func (p prepared) expectFates(want map[string]string) {
	p.t.Helper()
	if len(p.Files) != len(want) {
		p.t.Errorf("the plan has %d files, want %d: %+v", len(p.Files), len(want), p.Files)
	}
	for path, fate := range want {
		if got := p.fate(path); !strings.HasPrefix(got, fate) {
			p.t.Errorf("%q is %q, want %q", path, got, fate)
		}
	}
}

// changedLines are as in "-2 old" and "+2 new".
func (p prepared) changedLines(path string) (lines []string) {
	p.t.Helper()
	for _, hunk := range p.document(path).Hunks {
		for _, line := range hunk.Lines {
			if line.Added() {
				lines = append(lines, fmt.Sprintf("+%d %s", line.New, line.Text))
			} else if line.Removed() {
				lines = append(lines, fmt.Sprintf("-%d %s", line.Old, line.Text))
			}
		}
	}
	return lines
}

func (p prepared) source(name string) review.Source {
	p.t.Helper()
	i := slices.IndexFunc(p.Manifest, func(s review.Source) bool { return s.Name == name })
	if i < 0 {
		p.t.Fatalf("the manifest lacks %q: %+v", name, p.Manifest)
	}
	return p.Manifest[i]
}

func (p prepared) found(wanted func(review.Finding) bool) bool {
	return slices.ContainsFunc(p.Findings, wanted)
}

// stored is all that prepare hands on.
func (p prepared) stored() string { return asJSON(p.t, []any{p.Plan, p.Evidence}) }

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

// numbered repeats a format that takes the numbers from 1 to count.
func numbered(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n+1)
	}
	return text.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if g, w := asJSON(t, got), asJSON(t, want); g != w {
		t.Errorf("got  %s\nwant %s", g, w)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in %q", part, review.Clip(text, 2000))
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("found %q after %q", part, text[max(i-100, 0):i])
		}
	}
}
