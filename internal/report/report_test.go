package report_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/rivo/uniseg"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestRenderingsMatchTheirGoldenFiles(t *testing.T) {
	samples := map[string]*review.State{
		"clean": clean(), "empty": reviewed(), "needs-human": needsHuman(),
		"without-model": withoutModel(), "model-failed": modelFailed(), "prepare-failed": prepareFailed(),
	}
	for name, state := range samples {
		for _, format := range report.Formats[:3] { // the others have tests of their own
			t.Run(name+"."+format.Name, func(t *testing.T) {
				g := NewWithT(t)
				got, path := render(t, format.Name, state, report.Display{Width: 80}), filepath.Join("testdata", name+"."+format.Name)
				if *update {
					g.Expect(os.WriteFile(path, []byte(got), 0o644)).To(Succeed())
				}
				want, err := os.ReadFile(path)
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(got).To(Equal(string(want)), "if the change is meant, run the tests with -update")
			})
		}
	}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]+m")

func TestTextFitsTheTerminal(t *testing.T) {
	g := NewWithT(t)
	for width := 40; width <= 100; width++ {
		text := render(t, "text", needsHuman(), report.Display{Width: width, Color: true})
		g.Expect(text).To(MatchRegexp(colour.String()))
		for line := range strings.Lines(colour.ReplaceAllString(text, "")) {
			g.Expect(uniseg.StringWidth(line)).To(BeNumerically("<=", width), line)
		}
	}
}

func TestNothingSteersTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2Jb\x1b]0;title\ac\u009b31md\u202ee\u2066f\x7fg\rh\x00i\x9bj\u2028k"
	state := saying(hostile)
	state.Records["review-1"].Result.Findings[0].Replacement = new(hostile + "!")
	failed := prepareFailed()
	failed.Records["prepare"].Failure.Message = hostile
	for _, format := range report.Formats {
		for _, s := range []*review.State{state, failed} {
			text := colour.ReplaceAllString(render(t, format.Name, s, report.Display{Color: true}), "")
			NewWithT(t).Expect(text).NotTo(MatchRegexp(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{2028}-\x{202e}\x{2066}-\x{2069}]`), format.Name)
			NewWithT(t).Expect(text).To(ContainSubstring("u202e"), "the reader is shown what was there")
		}
	}
}

func TestJSONKeepsTheExactText(t *testing.T) {
	g := NewWithT(t)
	const text = "a\\\u202e\x1b\u009b\r\n<b>"
	var decoded report.Report
	g.Expect(json.Unmarshal([]byte(render(t, "json", saying(text), report.Display{})), &decoded)).To(Succeed())
	g.Expect(decoded.Findings[0].Body).To(Equal(text))
}

func TestTriagedFindingsAreOnlyCounted(t *testing.T) {
	g := NewWithT(t)
	state := withoutModel()
	state.Triage = map[string]review.Triage{leakedToken().ID: {State: review.StateDismissed}}
	g.Expect(report.New(state, advice).Findings).To(BeEmpty())
	g.Expect(render(t, "text", state, report.Display{})).To(ContainSubstring("1 finding resolved or dismissed"))
}

func TestManyUnreviewedFilesTakeFewLines(t *testing.T) {
	g := NewWithT(t)
	state := reviewed()
	for i := range 5000 {
		state.Plan().Files = append(state.Plan().Files, review.File{Path: fmt.Sprintf("dir%02d/sub%d/gen.go", i%50, i), Skipped: "generated"})
	}
	text := render(t, "text", state, report.Display{})
	g.Expect(text).To(And(ContainSubstring("5000 files skipped: generated"), ContainSubstring("dir00/ (100 files)"), ContainSubstring("and 4000 more files")))
	g.Expect(strings.Count(text, "\n")).To(BeNumerically("<", 25))
}
