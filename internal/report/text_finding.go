package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

const (
	findingIndent = 4
	// maxQuoted is the most lines shown of a quote that no replacement changes.
	maxQuoted = 12
)

var severityStyles = map[review.Severity]style{review.Critical: red, review.Warning: yellow, review.Suggestion: blue, review.Nitpick: dim}

func (p *page) finding(f *review.Judged) {
	p.space()
	severity := severityStyles[f.Severity]
	p.wrap(run{severity, "  ● "}, append([]run{{severity.bold(), string(f.Severity) + ": "}}, p.inline(bold, f.Title)...)...)
	p.facts(spaces(findingIndent), plain, append([]string{place(f.Path, f.StartLine)}, labels(f)...))
	p.space()
	p.quote(&f.Finding)
	p.space()
	p.prose(findingIndent, f.Body)
	if f.Replacement != nil {
		p.space()
		p.line(spaces(findingIndent), run{dim, "Suggested change"})
		p.diff(&f.Finding)
	}
	for _, a := range asides(f) {
		p.space()
		p.wrap(spaces(findingIndent), append(p.inline(bold, a.who), p.inline(dim, "\u00a0"+a.text)...)...)
	}
	if f.Verification != nil {
		outcome, reason := verification(f.Verification)
		mark := run{yellow, "    ? "}
		if f.Verification.Outcome == review.Verified {
			mark = run{green, "    ✓ "}
		}
		p.space()
		p.wrap(mark, append([]run{{mark.style, outcome + " "}}, p.inline(dim, reason)...)...)
	}
}

func (p *page) quote(f *review.Finding) {
	if f.Quote == "" {
		return
	}
	lines, rest := firstOf(dedent(expandTabs(codeLines(f.Quote))), maxQuoted, "and %d more")
	for i, line := range lines {
		p.code(gutter(f, dim, strconv.Itoa(f.StartLine+i), "│"), gutter(f, dim, "", "┆"), run{plain, line})
	}
	p.rest(findingIndent, rest)
}

// diff shows the replacement without the lines at its ends that it leaves alone.
func (p *page) diff(f *review.Finding) {
	before, after := codeLines(f.Quote), []string(nil)
	if *f.Replacement != "" {
		after = codeLines(*f.Replacement)
	}
	for len(before) > 1 && len(after) > 1 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 1 && len(after) > 1 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for i, line := range dedent(expandTabs(slices.Concat(before, after))) {
		color, sign := green, "+"
		if i < len(before) {
			color, sign = red, "-"
		}
		p.code(gutter(f, color, "", sign), gutter(f, color, "", "┆"), run{color, line})
	}
}

// gutter is as wide for every line of a finding, so that its quote and its diff align.
func gutter(f *review.Finding, s style, number, sign string) run {
	return run{s, fmt.Sprintf("%*s %s ", findingIndent+len(strconv.Itoa(f.EndLine)), number, sign)}
}

func expandTabs(lines []string) []string {
	expanded := make([]string, len(lines))
	for i, line := range lines {
		expanded[i] = strings.ReplaceAll(line, "\t", "    ")
	}
	return expanded
}

// dedent takes off the indentation that all lines share.
func dedent(lines []string) []string {
	shared := math.MaxInt
	for _, line := range lines {
		if bare := strings.TrimLeft(line, " "); bare != "" {
			shared = min(shared, len(line)-len(bare))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(shared, len(line)):]
	}
	return lines
}
