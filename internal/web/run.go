package web

import (
	"fmt"
	"html"
	"html/template"
	"maps"
	"slices"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

const (
	// maxRows is about how many lines of files without findings a page shows. The others are a click away.
	maxRows = 3000
	// nearby is how many lines on each side of a finding are shown of a file that does not fit.
	nearby    = 6
	everyFile = "\x00"
)

type runPage struct {
	*report.Report
	Words report.Words
	Files []*file
	// Loose are the findings that are about no file of the change, such as fixed ones whose file has left it.
	Loose      []*card
	New, Fixed int
	// The rest is left out of a file that stands alone.
	Run     *desk.Run
	Tasks   []v1alpha1.TaskStatus
	Series  []desk.Run
	Version string
}

type file struct {
	report.File
	Index, Open int
	// Above are the findings that have no sure place among the lines.
	Above  []*card
	Blocks []block
	// Cut is true if lines were left out.
	Cut bool
}

// block is lines, and the findings that end at the last of them.
type block struct {
	Rows  template.HTML
	Cards []*card
}

type card struct {
	*review.Judged
	report.Card
	Page   *runPage
	Prompt string
	// Quoted is true if its code is not right above it.
	Quoted bool
}

// newRunPage shows in full the file of that path, or else as many as fit.
func newRunPage(r *report.Report, wanted string) *runPage {
	page := &runPage{Report: r, Words: r.Words()}
	cards, hunks := map[string][]*card{}, map[string][]review.Hunk{}
	for _, f := range r.All() {
		cards[f.Path] = append(cards[f.Path], &card{Judged: f, Card: report.CardOf(f), Page: page, Prompt: report.Prompt(f), Quoted: true})
		if f.State == review.StateFixed {
			page.Fixed++
		} else if !f.Carried {
			page.New++
		}
	}
	for i := range r.Diff {
		hunks[r.Diff[i].Path] = r.Diff[i].Hunks
	}
	room := maxRows
	for i := range r.Files {
		f := &file{File: r.Files[i], Index: i}
		size := f.Added + f.Removed
		whole := wanted == everyFile || wanted == f.Path || wanted == "" && size <= room
		if whole {
			room -= size
		}
		f.lay(hunks[f.Path], cards[f.Path], whole)
		page.Files = append(page.Files, f)
		delete(cards, f.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(cards)) {
		page.Loose = append(page.Loose, cards[path]...)
	}
	return page
}

// lay puts each finding below its last line, and never anywhere by guess.
func (f *file) lay(hunks []review.Hunk, cards []*card, whole bool) {
	var rows strings.Builder
	for _, hunk := range hunks {
		gap := true
		for i, line := range hunk.Lines {
			if !whole && !nearAny(hunk.Lines[max(i-nearby, 0):min(i+nearby+1, len(hunk.Lines))], cards) {
				gap, f.Cut = true, true
				continue
			}
			if gap {
				fmt.Fprintf(&rows, `<div class="hunk">%s</div>`, html.EscapeString(report.Printable(hunk.Heading)))
			}
			gap = false
			writeRow(&rows, f.Path, line, slices.ContainsFunc(cards, func(c *card) bool { return c.State == review.StateOpen && c.covers(line) }))
			if here := slices.DeleteFunc(slices.Clone(cards), func(c *card) bool { return !c.covers(line) || line.Number(c.Side) != c.EndLine }); len(here) > 0 {
				for _, c := range here {
					c.Quoted = false
				}
				f.Blocks = append(f.Blocks, block{template.HTML(rows.String()), here})
				rows.Reset()
			}
		}
	}
	f.Blocks = append(f.Blocks, block{Rows: template.HTML(rows.String())})
	for _, c := range cards {
		if c.Quoted {
			f.Above = append(f.Above, c)
		}
		if c.State == review.StateOpen {
			f.Open++
		}
	}
}

func (c *card) covers(line review.Line) bool {
	number := line.Number(c.Side)
	return number > 0 && c.StartLine <= number && number <= c.EndLine
}

func nearAny(lines []review.Line, cards []*card) bool {
	return slices.ContainsFunc(cards, func(c *card) bool { return slices.ContainsFunc(lines, c.covers) })
}
