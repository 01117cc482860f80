package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// Posting is how a report stands on a pull request.
type Posting struct {
	// Headline stands in for the verdict once a person has decided. Standing says
	// who did, or what the run waits for. Both are Markdown, and may be empty.
	Headline, Standing string
	// ShortIDs holds each finding's name in commands, by its ID. It is nil where nothing reads commands.
	ShortIDs map[string]string
	// Threads holds the findings that have an inline comment, and its URL if known.
	Threads map[string]string
	// CodeURL leads to the code at an anchor.
	CodeURL func(review.Anchor) string
}

const (
	// MaxSummary bounds a summary, in bytes. It leaves room below GitHub's 65,536
	// characters for a marker and a notice.
	MaxSummary = 56_000
	// maxSection bounds each part other than the findings.
	maxSection = 6_000
	// labelRoom is enough for all the headings and counts around the findings.
	labelRoom = 1_000
)

const commands = "| Comment | Effect |\n|---|---|\n" +
	"| `/assay approve`, `/assay reject` | A maintainer decides what the review waits for |\n" +
	"| `/assay dismiss <ID> <reason>` | Dismisses a finding; a reply to it needs no ID |\n" +
	"| `/assay explain <question>` | Asks about a finding or the change |\n" +
	"| `/assay context <text>` | Adds what the author knows |\n" +
	"| `/assay review` | Reviews again |\n" +
	"| `/assay pause`, `/assay resume` | Stops and restarts reviews on each push |"

// Summary writes the one comment that stands for the review: first the verdict and
// what a person must judge, then whatever has no thread of its own.
func (r *Report) Summary(p Posting) string {
	s := &summary{r, p, map[string]bool{}}
	top, bottom := s.top(), s.bottom()
	room := MaxSummary - labelRoom - len(top.String()) - len(bottom.String())
	top.add(s.findings(room)...)
	top.add(bottom...)
	return top.String()
}

type summary struct {
	*Report
	Posting
	// led holds the findings that the summary opens with.
	led map[string]bool
}

func (s *summary) top() markdown {
	var m markdown
	verdict, meaning := s.headline()
	if s.Headline != "" {
		meaning = ""
	}
	m.add("### Assay: "+cmp.Or(s.Headline, verdict), strings.TrimSpace(meaning+" "+s.Standing))
	if s.Failure != nil {
		m.add(InertLine(s.Failure.Message))
	}
	items, rest := s.leading()
	var lines []string
	for i, item := range items {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, s.attention(item)))
	}
	m.add(bounded(strings.Join(lines, "\n")), rest, InertLine(s.Notice))
	if summaries := markdownSummaries(s.Report); len(s.Summaries) == 1 {
		m.add(bounded("**The change.** " + summaries[0]))
	} else if len(s.Summaries) > 1 {
		m.add("**The change**", bounded(summaries[0]), summaries[1])
	}
	return m
}

func (s *summary) attention(item review.Attention) string {
	if i := slices.IndexFunc(s.Findings, func(f Finding) bool { return f.ID == item.Finding }); i >= 0 {
		s.led[item.Finding] = true
		return s.line(&s.Findings[i].Judged)
	}
	if item.Path == "" {
		return InertLine(item.Message)
	}
	return InertLine(item.Message) + separator + codeSpan(place(item.Path, item.Line))
}

// line names a finding, and leads to its thread or else to its code.
func (s *summary) line(f *review.Judged) string {
	return "**" + string(f.Severity) + ":** " + InertLine(f.Title) + separator + s.where(f)
}

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "$", "%24", "&", "%26")

func (s *summary) where(f *review.Judged) string {
	if f.Path == "" {
		return codeSpan(place("", 0))
	}
	return "[" + codeSpan(place(f.Path, f.StartLine)) + "](" + urlEscaper.Replace(cmp.Or(s.Threads[f.ID], s.CodeURL(f.Anchor))) + ")"
}

// inFull writes a finding that has no thread.
func (s *summary) inFull(f *review.Judged) string {
	var m markdown
	m.add(s.line(f))
	if f.Quote != "" {
		m.add(codeBlock(" ", languageOf(f.Path), codeLines(f.Quote)))
	}
	m.add(explanation(f, "")...)
	m.add(footer(f, s.ShortIDs[f.ID]))
	return m.String()
}

// findings fills the room with the gravest findings, and counts the others.
func (s *summary) findings(room int) markdown {
	var threaded, serious, minor []string
	omitted := 0
	for i := range s.Findings {
		f := &s.Findings[i]
		_, hasThread := s.Threads[f.ID]
		section, write := &serious, s.inFull
		switch {
		case hasThread && s.led[f.ID]:
			continue
		case hasThread:
			section, write = &threaded, func(f *review.Judged) string { return "- " + s.line(f) }
		case f.Minor():
			section = &minor
		}
		if text := write(&f.Judged); len(text)+len(rule) <= room {
			*section, room = append(*section, text), room-len(text)-len(rule)
		} else {
			omitted++
		}
	}
	var m markdown
	if len(threaded) > 0 {
		m.add("**Also found**", strings.Join(threaded, "\n"))
	}
	if len(serious) > 0 {
		m.add("#### Not shown on the diff", strings.Join(serious, rule))
	}
	if omitted > 0 {
		m.add("**" + review.Count(omitted, "more finding") + "** did not fit in this comment. The verdict counts every one.")
	}
	if len(minor) > 0 {
		m.add(Fold(review.Count(len(minor), "minor finding"), strings.Join(minor, rule)))
	}
	return m
}

const rule = "\n\n---\n\n"

// Minor says whether a pull request folds the finding into its summary.
func (f *Finding) Minor() bool { return f.Deferred || !f.Severity.Serious() && !f.Decisive() }

func (s *summary) bottom() markdown {
	var m markdown
	for _, list := range s.remarks() {
		m.add("**"+list.title+"**", bounded(markdownList(list.items)))
	}
	if len(s.Closed) > 0 {
		var list strings.Builder
		for i := range s.Closed {
			list.WriteString("- " + closedLine(&s.Closed[i]) + "\n")
		}
		m.add(Fold(review.Count(len(s.Closed), "closed finding"), bounded(list.String())))
	}
	if gaps := markdownCoverage(s.Report); gaps != "" {
		m.add(Fold("What was not read", bounded(gaps)))
	}
	if gaps := markdownEvidence(s.Report); gaps != "" {
		m.add(Fold("What the review had to do without", bounded(gaps)))
	}
	if s.ShortIDs != nil {
		m.add(Fold("Commands", commands))
	}
	if all := append(s.scope(), s.tally()...); len(all) > 0 {
		m.add(small(InertLine(strings.Join(all, separator))))
	}
	return m
}

// bounded cuts Markdown whose every line stands alone, and says so.
func bounded(lines string) string {
	if len(lines) <= maxSection {
		return lines
	}
	end := strings.LastIndexByte(lines[:maxSection], '\n') + 1
	return lines[:end] + "\nand " + review.Count(strings.Count(strings.TrimRight(lines[end:], "\n"), "\n")+1, "more line")
}
