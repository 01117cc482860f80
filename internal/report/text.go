package report

import (
	"fmt"
	"strings"

	"assay.dev/assay/internal/review"
)

var verdictMarks = map[review.Verdict]run{
	review.MergeReady: {green, "✓"},
	review.NeedsHuman: {yellow, "!"},
	review.Blocked:    {red, "✗"},
	"":                {red, "✗"},
}

func renderText(r *Report, d Display) (string, error) {
	p := newPage(d)
	shown, deferred := r.sections()
	p.verdict(r)
	p.attention(r)
	p.summaries(r)
	for _, s := range shown {
		p.heading(s.title, "")
		for _, f := range s.findings {
			p.finding(f)
		}
	}
	for _, list := range r.remarks() {
		p.heading(list.title, "")
		for _, item := range list.items {
			p.wrap(run{dim, "  - "}, p.inline(plain, item)...)
		}
	}
	p.deferred(r, deferred)
	p.coverage(r)
	p.evidence(r)
	p.space()
	p.facts(run{}, dim, r.tally())
	return p.out.String(), nil
}

func (p *page) heading(title, note string) {
	p.space()
	p.wrap(run{}, run{bold, title}, run{dim, note})
}

func (p *page) verdict(r *Report) {
	verdict, meaning := r.headline()
	mark := verdictMarks[r.Verdict]
	p.wrap(run{mark.style.bold(), mark.text + " "}, run{mark.style.bold(), verdict + "."}, run{plain, " " + meaning})
	p.facts(spaces(2), dim, r.scope())
	if r.Failure != nil {
		p.space()
		p.prose(2, r.Failure.Message)
	}
}

func (p *page) attention(r *Report) {
	p.space()
	items, rest := r.leading()
	for i, item := range items {
		p.wrap(run{verdictMarks[r.Verdict].style, fmt.Sprintf("  %d. ", i+1)}, p.inline(plain, item.Message)...)
		if item.Path != "" {
			p.line(spaces(5), run{dim, place(item.Path, item.Line)})
		}
	}
	p.rest(2, rest)
	p.space()
	p.prose(2, r.Notice)
}

func (p *page) rest(indent int, rest string) {
	if rest != "" {
		p.line(spaces(indent), run{dim, "… " + rest})
	}
}

func (p *page) summaries(r *Report) {
	summaries, rest := r.leadingSummaries()
	if len(summaries) == 0 {
		return
	}
	p.heading("What it does", "")
	for _, summary := range summaries {
		p.wrap(run{dim, plural(len(summaries), "  ", "  - ")}, p.inline(plain, summary)...)
	}
	p.rest(2, rest)
}

func (p *page) deferred(r *Report, findings []*review.Judged) {
	if len(findings) > 0 {
		p.heading("Deferred", " by "+r.rigor())
	}
	for _, f := range findings {
		p.wrap(run{severityStyles[f.Severity], fmt.Sprintf("  %-10s  ", f.Severity)},
			append(p.inline(plain, f.Title), run{dim, "  " + place(f.Path, f.StartLine)})...)
	}
}

func (p *page) coverage(r *Report) {
	gaps := r.gaps()
	if len(gaps) > 0 {
		p.heading("Coverage", "")
	}
	for _, g := range gaps {
		label := run{yellow, g.label() + " "}
		if g.state == review.FileSkipped {
			label.style = plain
		}
		p.wrap(spaces(2), append([]run{label}, p.inline(plain, g.reason)...)...)
		entries, rest := g.entries()
		for _, e := range entries {
			p.line(spaces(4), run{dim, e.path + e.note})
		}
		p.rest(4, rest)
	}
}

func (p *page) evidence(r *Report) {
	sources := r.weakEvidence()
	if len(sources) > 0 {
		p.heading("Evidence", "")
	}
	for _, source := range sources {
		name := run{plain, "  " + oneLine(source.Name) + " "}
		if source.Fault || source.Required {
			name.style = yellow
		}
		p.wrap(name, p.inline(dim, describeSource(source))...)
	}
}

func (p *page) prose(indent int, prose string) {
	for _, b := range parseProse(prose) {
		if b.spaced {
			p.space()
		}
		for _, line := range expandTabs(b.code) {
			p.code(spaces(indent+2), spaces(indent+2), run{codeStyle, line})
		}
		if b.code == nil {
			p.wrap(run{plain, spaces(indent).text + strings.TrimLeft(b.marker+" ", " ")}, p.inline(plain, b.text)...)
		}
	}
}
