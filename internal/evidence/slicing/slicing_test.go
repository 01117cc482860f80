package slicing_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/evidence/slicing"
	"assay.dev/assay/internal/review"
)

// added is a new file whose lines take ten tokens each.
func added(path string, lines int) *review.Document {
	document := &review.Document{Path: path, Change: review.Added, Hunks: make([]review.Hunk, 1)}
	for n := range lines {
		text := fmt.Sprintf("%-23d", n+1)
		document.Head.Lines = append(document.Head.Lines, text)
		document.Hunks[0].Lines = append(document.Hunks[0].Lines, review.Line{New: n + 1, Text: text})
	}
	return document
}

func TestWhatBelongsTogetherIsReadTogether(t *testing.T) {
	for name, c := range map[string]struct {
		paths     string
		links     related.Links
		maxTokens int
		want      []string
	}{
		"a small change":       {"a/a.go b/b.py README.md", nil, 5000, []string{"README.md a/a.go b/b.py"}},
		"a directory":          {"a/1.go b/1.go a/2.go b/2.go", nil, 1000, []string{"a/1.go a/2.go", "b/1.go b/2.go"}},
		"a caller and callee":  {"a.go b.go c.go d.go", related.Links{"a.go": {"d.go"}}, 1000, []string{"a.go d.go", "b.go c.go"}},
		"a test and its topic": {"src/a.py src/b.py tests/test_a.py tests/test_b.py", nil, 1000, []string{"src/a.py tests/test_a.py", "src/b.py tests/test_b.py"}},
	} {
		var documents []*review.Document
		for path := range strings.FieldsSeq(c.paths) {
			documents = append(documents, added(path, 40))
		}
		var got []string
		for _, slice := range slicing.Plan(documents, c.links, nil, inTurn(c.maxTokens)) {
			got = append(got, strings.Join(slice.Paths(), " "))
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheRiskiestSliceIsFirst(t *testing.T) {
	want := []string{"notes.txt", "login.go", "author.go", "config.yaml", "README.md"}
	var documents []*review.Document
	for _, path := range want {
		documents = append(documents, added(path, 40))
	}
	var got []string
	for _, slice := range slicing.Plan(documents, nil, []review.Finding{{Anchor: review.Anchor{Path: "notes.txt"}}}, inTurn(500)) {
		got = append(got, slice.Paths()...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHugeHunkSplitsBetweenDeclarations(t *testing.T) {
	const length = 17
	document := added("a.go", 30*length)
	for n := range 30 {
		document.Head.Declarations = append(document.Head.Declarations, review.Declaration{Name: "f", Start: n*length + 1, End: (n + 1) * length})
	}
	if cover := slicing.Plan([]*review.Document{document}, nil, nil, inTurn(1000)); len(cover) != 6 {
		t.Errorf("got %d slices, want 6", len(cover))
	}
	for _, hunk := range document.Hunks {
		if first := hunk.Lines[0].New; first%length != 1 {
			t.Errorf("a hunk starts at line %d, within a declaration", first)
		}
	}
}

func TestSlicesCoverEveryChangedLineOnceWithinTheirSize(t *testing.T) {
	for seed := range uint64(200) {
		documents, links, maxTokens := randomChange(seed)
		want := changedLines(documents)
		cover := slicing.Plan(documents, links, nil, inTurn(maxTokens))
		var files []review.File
		for _, document := range documents {
			files = append(files, review.File{Path: document.Path, Hunks: len(document.Hunks)})
		}
		if err := review.ExactCover(files, cover); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !slices.Equal(changedLines(documents), want) {
			t.Fatalf("seed %d: splitting altered the changed lines", seed)
		}
		for _, slice := range cover {
			if slice.Tokens() > maxTokens {
				t.Fatalf("seed %d: %s has %d tokens, past %d", seed, slice.Name, slice.Tokens(), maxTokens)
			}
		}
		reversed, _, _ := randomChange(seed)
		slices.Reverse(reversed)
		if !reflect.DeepEqual(slicing.Plan(reversed, links, nil, inTurn(maxTokens)), cover) {
			t.Fatalf("seed %d: the order of the files matters", seed)
		}
	}
}

func randomChange(seed uint64) (documents []*review.Document, links related.Links, maxTokens int) {
	random := rand.New(rand.NewPCG(seed, 0))
	links = related.Links{}
	for n := range random.IntN(25) {
		path := fmt.Sprintf("d%d/e%d/f%d%s.go", random.IntN(3), random.IntN(3), n/2, []string{"", "_test"}[n%2])
		documents = append(documents, randomDocument(random, path))
		links[path] = []string{documents[random.IntN(n+1)].Path, "skipped.go"}
	}
	return documents, links, 256 << random.IntN(7)
}

func randomDocument(random *rand.Rand, path string) *review.Document {
	document := &review.Document{Path: path}
	grow := func(version *review.Version, text string) int {
		version.Lines = append(version.Lines, text)
		return len(version.Lines)
	}
	for range random.IntN(5) {
		hunk := review.Hunk{Heading: strings.Repeat("h", random.IntN(related.MaxHeading))}
		for range 1 + random.IntN(1<<random.IntN(9)) {
			line, kind := review.Line{Text: strings.Repeat("x", random.IntN(120))}, random.IntN(3)
			if kind != 0 {
				line.Old = grow(&document.Base, line.Text)
			}
			if kind != 1 {
				line.New = grow(&document.Head, line.Text)
			}
			hunk.Lines = append(hunk.Lines, line)
		}
		for range random.IntN(3) {
			hunk.Related = append(hunk.Related, review.Excerpt{Path: "other.go", Text: strings.Repeat("y", random.IntN(600))})
		}
		document.Hunks = append(document.Hunks, hunk)
	}
	return document
}

func changedLines(documents []*review.Document) (lines []review.Line) {
	for _, document := range documents {
		for _, hunk := range document.Hunks {
			for _, line := range hunk.Lines {
				if line.Added() || line.Removed() {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

func TestSlicesAreFilledFurtherOnlyToSaveARound(t *testing.T) {
	var documents []*review.Document
	for n := range 100 {
		documents = append(documents, added(fmt.Sprintf("d%d/a.go", n), 10))
	}
	total := slicing.Plan(documents, nil, nil, inTurn(1<<20))[0].Tokens()
	for parallelism, want := range map[int]int{1: 8, 8: 8, 9: 9, 16: 10} {
		if got := slicing.Plan(documents, nil, nil, slicing.Limits{Tokens: total * 10 / 74, Parallelism: parallelism}); len(got) != want {
			t.Errorf("%d at once: got %d slices, want %d", parallelism, len(got), want)
		}
	}
}

func inTurn(tokens int) slicing.Limits { return slicing.Limits{Tokens: tokens, Parallelism: 1} }
