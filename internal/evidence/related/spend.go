package related

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// maxExcerpts bounds those of one hunk.
const maxExcerpts = 16

// purse spends the budget on offers.
type purse struct {
	tree   Tree
	budget int
	// taken marks the lines that excerpts hold.
	taken map[place]bool
	// dropped counts the callers of changed signatures that did not fit.
	dropped int
	failed  bool
}

type place struct {
	file *file
	line int
}

// spend takes the best offers that the budget covers, and returns the gaps that are left.
func spend(ctx context.Context, tree Tree, offers []offer, budget int) (gaps []string) {
	slices.SortStableFunc(offers, func(a, b offer) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.turn, b.turn))
	})
	p := purse{tree: tree, budget: budget, taken: map[place]bool{}}
	for _, o := range offers {
		switch {
		case o.relation == "":
			p.budget -= o.to.widen(o.start, o.end, p.budget)
		case p.taken[place{o.file, o.start}] || o.file.change.shows(o.start):
		case !p.buy(ctx, o) && o.priority == callerOfChangedSignature:
			p.dropped++
		}
	}
	if p.failed {
		gaps = append(gaps, unreadable)
	}
	if p.dropped > 0 {
		gaps = append(gaps, review.Count(p.dropped, "caller")+" of changed signatures had to be left out")
	}
	return gaps
}

func (p *purse) buy(ctx context.Context, o offer) bool {
	hunk := &o.to.document.Hunks[o.hunk]
	if len(hunk.Related) >= maxExcerpts {
		return false
	}
	if o.file.lines == nil {
		// Masking is slow, so a file is not read for an excerpt that is unlikely to fit.
		if p.budget < bytesPerExcerpt || p.failed {
			return false
		}
		text, err := p.tree.Read(ctx, o.file.path)
		if p.failed = err != nil; p.failed {
			return false
		}
		o.file.lines = strings.Split(text, "\n")
	}
	excerpt := o.excerpt()
	if excerpt.Text == "" || ExcerptBytes(excerpt) > p.budget {
		return false
	}
	p.budget -= ExcerptBytes(excerpt)
	hunk.Related = append(hunk.Related, excerpt)
	for line := o.start; line <= o.end; line++ {
		p.taken[place{o.file, line}] = true
	}
	return true
}

// excerpt cuts the offered lines from the masked file, without their shared indentation.
func (o offer) excerpt() review.Excerpt {
	var lines []string
	for n, indent := o.start, 0; n <= min(o.end, len(o.file.lines)) && !o.file.change.shows(n); n++ {
		line := strings.TrimSuffix(o.file.lines[n-1], "\r")
		if len(line) > maxLineBytes {
			break
		}
		if n == o.start {
			indent = code.Indent(line)
		}
		lines = append(lines, line[min(indent, code.Indent(line)):])
	}
	return review.Excerpt{Relation: o.relation, Path: o.file.path, Line: o.start, Text: strings.Join(lines, "\n")}
}
