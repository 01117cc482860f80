package report_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/tidwall/gjson"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

func rendered(g *WithT, r *report.Report, name string) string {
	text, err := report.Formats[slices.IndexFunc(report.Formats, func(f report.Format) bool { return f.Name == name })].Render(r, report.Display{})
	g.Expect(err).NotTo(HaveOccurred())
	return text
}

func twoOnOneLine(line int) *report.Report {
	r := &report.Report{Verdict: review.NeedsHuman, Attention: []review.Attention{{Kind: review.AttentionUnread, Path: "big.go", Message: "No model read this file"}}}
	for _, title := range []string{"See [this](http://example.invalid) {0}", "Another"} {
		anchor := review.Anchor{Path: "a b/#c.go", Side: review.Head, StartLine: line, EndLine: line, Quote: "x"}
		f := review.Finding{Anchor: anchor, Source: "reviewer", Severity: review.Critical, Category: review.Security, Title: title, Body: "So.", Replacement: new("y")}
		r.Findings = append(r.Findings, report.Finding{Judged: review.Judged{Finding: review.Identify(f)}})
	}
	return r
}

func TestSARIFMeetsItsSchemaAndKeepsFingerprintsWhenLinesMove(t *testing.T) {
	g := NewWithT(t)
	text := rendered(g, twoOnOneLine(3), "sarif")
	log, err := sarif.FromString(text)
	g.Expect(err).NotTo(HaveOccurred())
	// The library writes out fields that the file leaves to their defaults.
	run := log.Runs[0]
	run.Language, run.Tool.Driver.Language, run.NewlineSequences = "en-US", "en-US", []string{"\n"}
	g.Expect(log.Validate()).To(Succeed())
	g.Expect(gjson.Get(text, "runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri").Str).To(Equal("a%20b/%23c.go"))
	g.Expect(gjson.Get(text, "runs.0.results.0.message.text").Str).To(HavePrefix(`See \[this\](http://example.invalid) {{0}}`))

	const fingerprints = "runs.0.results.#.partialFingerprints.primaryLocationLineHash"
	g.Expect(gjson.Get(rendered(g, twoOnOneLine(9), "sarif"), fingerprints).Raw).To(Equal(gjson.Get(text, fingerprints).Raw))
	g.Expect(gjson.Get(text, fingerprints).Value()).To(HaveExactElements(HaveSuffix(":1"), HaveSuffix(":2"), HaveSuffix(":1")))
}

func TestNoFormatShowsAnUnreadChangeAsClean(t *testing.T) {
	g := NewWithT(t)
	for name, lines := range map[string]string{
		"sarif": "runs.0.results.#.locations.0.physicalLocation.region.startLine", "codequality": "#.location.lines.begin", "rdjson": "diagnostics.#.location.range.start.line",
	} {
		g.Expect(gjson.Get(rendered(g, twoOnOneLine(3), name), lines).Raw).To(Equal("[3,3,1]"), name)
		g.Expect(rendered(g, &report.Report{Failure: review.Fail(review.GitFailed, "git broke")}, name)).To(ContainSubstring("git broke"), name)
		g.Expect(gjson.Get(rendered(g, &report.Report{Verdict: review.MergeReady}, name), lines).Raw).To(Equal("[]"), name)
	}
}
