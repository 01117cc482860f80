package report

import (
	"cmp"
	"strings"

	"github.com/rivo/uniseg"
)

// Lines much longer than maxWidth are hard to read, however wide the terminal.
const minWidth, maxWidth = 40, 100

// maxUnbroken is the longest inline code that is kept on one line.
const maxUnbroken = 32

// style is a list of SGR parameters. Only the basic colours are used, so the
// terminal's own theme decides how they look.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
	// codeStyle is cyan.
	codeStyle style = "36"
)

func (s style) bold() style { return bold + ";" + s }

// run is printable text in one style.
type run struct {
	style style
	text  string
}

// page lays out printable text for a terminal.
type page struct {
	out   strings.Builder
	width int
	color bool
	// spaced asks for a blank line before the next one.
	spaced bool
}

func newPage(d Display) *page {
	return &page{width: min(max(cmp.Or(d.Width, maxWidth), minWidth), maxWidth), color: d.Color}
}

// space sets what follows apart, by one blank line however often it is called.
func (p *page) space() { p.spaced = p.out.Len() > 0 }

// line writes runs as they are.
func (p *page) line(runs ...run) {
	if p.spaced {
		p.out.WriteByte('\n')
		p.spaced = false
	}
	var line strings.Builder
	for i := 0; i < len(runs); {
		r := runs[i]
		for i++; i < len(runs) && runs[i].style == r.style; i++ {
			r.text += runs[i].text
		}
		if p.color && r.style != plain && r.text != "" {
			r.text = "\x1b[" + string(r.style) + "m" + r.text + "\x1b[0m"
		}
		line.WriteString(r.text)
	}
	p.out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

// wrap writes runs after a lead, and indents further lines as deep as the lead.
// A word wider than the page stays whole, so that a path can still be opened.
func (p *page) wrap(lead run, runs ...run) {
	p.fill(lead, words(runs))
}

// facts wraps between facts, never inside one.
func (p *page) facts(lead run, first style, facts []string) {
	all := make([]word, len(facts))
	for i, fact := range facts {
		all[i] = word{gap: run{dim, separator}, runs: []run{{dim, fact}}, width: uniseg.StringWidth(fact)}
	}
	if len(all) > 0 {
		all[0].runs[0].style = first
		p.fill(lead, all)
	}
}

func (p *page) fill(lead run, all []word) {
	indent := uniseg.StringWidth(lead.text)
	line, used := []run{lead}, indent
	for i, w := range all {
		if gap := uniseg.StringWidth(w.gap.text); i > 0 && used+gap+w.width > p.width {
			p.line(line...)
			line, used = []run{spaces(indent)}, indent
		} else if i > 0 {
			line, used = append(line, w.gap), used+gap
		}
		line, used = append(line, w.runs...), used+w.width
	}
	p.line(line...)
}

// word is what a line does not break inside. Its gap is left out at a line's start.
type word struct {
	gap   run
	runs  []run
	width int
}

// words breaks at spaces, and after wide characters, whose scripts have no spaces.
func words(runs []run) []word {
	var all []word
	var gap run
	open := false
	for _, r := range runs {
		whole := r.style == codeStyle && len(r.text) <= maxUnbroken
		for graphemes := uniseg.NewGraphemes(r.text); graphemes.Next(); {
			if graphemes.Str() == " " && !whole {
				gap, open = run{r.style, gap.text + " "}, false
				continue
			}
			if !open {
				all, gap = append(all, word{gap: gap}), run{}
			}
			w := &all[len(all)-1]
			w.runs, w.width = append(w.runs, run{r.style, graphemes.Str()}), w.width+graphemes.Width()
			open = graphemes.Width() < 2
		}
	}
	return all
}

// code writes a line of code after its gutter. What does not fit goes on after
// the margin, because cutting it might hide the fault.
func (p *page) code(gutter, margin, code run) {
	room := p.width - uniseg.StringWidth(gutter.text)
	start, used := 0, 0
	for graphemes := uniseg.NewGraphemes(code.text); graphemes.Next(); {
		if used += graphemes.Width(); used > room {
			end, _ := graphemes.Positions()
			p.line(gutter, run{code.style, code.text[start:end]})
			gutter, start, used = margin, end, graphemes.Width()
		}
	}
	p.line(gutter, run{code.style, code.text[start:]})
}

// inline styles a text's inline code. Without colour, backticks mark it.
func (p *page) inline(base style, text string) []run {
	var runs []run
	for _, s := range parseSpans(oneLine(text)) {
		switch {
		case !s.code:
			runs = append(runs, run{base, s.text})
		case p.color:
			runs = append(runs, run{codeStyle, s.text})
		default:
			runs = append(runs, run{codeStyle, codeSpan(s.text)})
		}
	}
	return runs
}

func spaces(n int) run { return run{plain, strings.Repeat(" ", n)} }
