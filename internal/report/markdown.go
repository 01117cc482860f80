package report

import (
	"fmt"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// markdown collects blocks, which blank lines set apart.
type markdown []string

func (m *markdown) add(blocks ...string) {
	for _, b := range blocks {
		if b = strings.TrimRight(b, " \n"); b != "" {
			*m = append(*m, b)
		}
	}
}

func (m *markdown) String() string { return strings.Join(*m, "\n\n") }

// section adds blocks under a heading, if there are any.
func (m *markdown) section(heading string, blocks ...string) {
	if strings.Join(blocks, "") != "" {
		m.add("### " + heading)
		m.add(blocks...)
	}
}

func renderMarkdown(r *Report, _ Display) (string, error) {
	var m markdown
	verdict, meaning := r.headline()
	m.add("## Assay: "+verdict, meaning)
	if r.Failure != nil {
		m.add(InertProse(r.Failure.Message))
	}
	shown, deferred := r.sections()
	m.add(markdownAttention(r)...)
	m.add(InertProse(r.Notice))
	m.section("What it does", markdownSummaries(r)...)
	for _, s := range shown {
		m.section(s.title, markdownFindings(s.findings)...)
	}
	for _, list := range r.remarks() {
		m.section(list.title, markdownList(list.items))
	}
	if len(deferred) > 0 {
		m.add(fmt.Sprintf("<details>\n<summary>%s deferred by %s</summary>", review.Count(len(deferred), "finding"), InertLine(r.rigor())))
		m.add(markdownFindings(deferred)...)
		m.add("</details>")
	}
	m.section("Coverage", markdownCoverage(r))
	m.section("Evidence", markdownEvidence(r))
	if facts := append(r.scope(), r.tally()...); len(facts) > 0 {
		m.add("---", InertLine(strings.Join(facts, separator)))
	}
	return m.String() + "\n", nil
}

func markdownAttention(r *Report) []string {
	var list strings.Builder
	items, rest := r.leading()
	for i, item := range items {
		fmt.Fprintf(&list, "%d. %s", i+1, InertLine(item.Message))
		if item.Path != "" {
			fmt.Fprintf(&list, " (%s)", codeSpan(place(item.Path, item.Line)))
		}
		list.WriteByte('\n')
	}
	return []string{list.String(), rest}
}

func markdownSummaries(r *Report) []string {
	var list strings.Builder
	summaries, rest := r.leadingSummaries()
	for _, summary := range summaries {
		list.WriteString(plural(len(summaries), "", "- ") + InertLine(summary) + "\n")
	}
	return []string{list.String(), rest}
}

func markdownList(items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + InertLine(item) + "\n")
	}
	return list.String()
}

// maxAside bounds one, so that a finding with many still fits a comment.
const maxAside = 600

func markdownAsides(f *review.Judged) []string {
	var blocks []string
	for _, a := range asides(f) {
		blocks = append(blocks, "> **"+InertLine(a.who)+"** "+InertLine(review.Clip(a.text, maxAside)))
	}
	return blocks
}

func markdownFindings(findings []*review.Judged) []string {
	var m markdown
	for _, f := range findings {
		m.add("#### "+string(f.Severity)+": "+InertLine(f.Title),
			codeSpan(place(f.Path, f.StartLine))+separator+InertLine(strings.Join(labels(f), separator)),
			markdownQuote(&f.Finding), InertProse(f.Body))
		m.add(markdownAsides(f)...)
		if f.Replacement != nil {
			m.add(markdownReplacement(*f.Replacement, "")...)
		}
		if f.Verification != nil {
			outcome, reason := verification(f.Verification)
			m.add("**" + outcome + "** " + InertLine(reason))
		}
	}
	return m
}

func markdownQuote(f *review.Finding) string {
	if f.Quote == "" {
		return ""
	}
	lines := codeLines(f.Quote)
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%*d | %s", len(strconv.Itoa(f.EndLine)), f.StartLine+i, line)
	}
	return codeBlock("", "", lines)
}

// markdownReplacement gives the exact bytes or none, because people paste them.
func markdownReplacement(code, language string) []string {
	switch {
	case code == "":
		return []string{"**Suggested:** delete these lines."}
	case !pastable(code):
		return []string{"A suggested replacement is left out, because it holds control characters."}
	}
	return []string{"**Suggested** in place of these lines:", exactBlock(language, code)}
}

func pastable(code string) bool {
	unix := strings.ReplaceAll(code, "\r\n", "\n")
	return Printable(unix) == unix
}

func markdownCoverage(r *Report) string {
	var list strings.Builder
	for _, g := range r.gaps() {
		fmt.Fprintf(&list, "- **%s** %s\n", g.label(), InertLine(g.reason))
		entries, rest := g.entries()
		for _, e := range entries {
			fmt.Fprintf(&list, "  - %s%s\n", codeSpan(e.path), e.note)
		}
		if rest != "" {
			fmt.Fprintf(&list, "  - %s\n", rest)
		}
	}
	return list.String()
}

func markdownEvidence(r *Report) string {
	var list strings.Builder
	for _, source := range r.weakEvidence() {
		fmt.Fprintf(&list, "- %s %s\n", codeSpan(oneLine(source.Name)), InertLine(describeSource(source)))
	}
	return list.String()
}
