package main

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// page collects lines, and aligns their cells at tabs.
type page struct{ *tabwriter.Writer }

func (p page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func printFigures(out io.Writer, o options, changes []*change, secrets *secrecy) error {
	p := page{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	p.coverage(changes)
	p.alarms(changes)
	p.cost(changes, o.each)
	p.secrets(secrets)
	if o.findings {
		p.line("\nAll findings")
		p.findings(changes, func(*report.Finding) bool { return true })
	}
	return p.Flush()
}

func share(part, whole int) string {
	if whole == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%.2f%%)", part, whole, 100*float64(part)/float64(whole))
}

func (p page) coverage(changes []*change) {
	p.line("1. Coverage of %s", review.Count(len(changes), "change"))
	var files, accounted, added, shown, exempt int
	for _, c := range changes {
		if c.report.Failure != nil {
			p.line("  failed\t%s\t%s", c.name, c.report.Failure.Message)
		}
		for _, f := range c.files {
			files++
			if f.accountedFor() {
				accounted++
			} else {
				p.line("  not accounted for\t%s\t%q", c.name, f.Path)
			}
			if f.exempt() {
				exempt += f.added
				continue
			}
			added, shown = added+f.added, shown+f.shown
			if f.shown < f.added {
				p.line("  %d not shown\t%s\t%q %s %s", f.added-f.shown, c.name, f.Path, f.State, f.Reason)
			}
		}
	}
	p.line("Files accounted for: %s", share(accounted, files))
	p.line("Added lines that reach the model: %s, without %d in lock and generated files", share(shown, added), exempt)
}

func (p page) alarms(changes []*change) {
	p.line("\n2. Alarms")
	p.line("Blocked: %s", share(p.findings(changes, func(f *report.Finding) bool { return f.Blocking }), len(changes)))
	p.line("Always-human: %s", share(p.findings(changes, func(f *report.Finding) bool { return f.Trigger != "" }), len(changes)))
	for _, c := range changes {
		for _, source := range c.report.Evidence {
			if source.Fault {
				p.line("  fault\t%s\t%s: %s", c.name, source.Name, source.Reason)
			}
		}
	}
}

// findings lists those that are wanted, and counts the changes that have any.
func (p page) findings(changes []*change, wanted func(*report.Finding) bool) int {
	having := map[*change]bool{}
	for _, c := range changes {
		for i := range c.report.Findings {
			if f := &c.report.Findings[i]; wanted(f) {
				having[c] = true
				quote := review.Clip(strings.Join(strings.Fields(f.Quote), " "), 100)
				p.line("  %s\t%s %s/%s\t%s:%d %s: %q", c.name, f.Severity, f.Source, f.Rule, f.Path, f.StartLine, f.Title, quote)
			}
		}
	}
	return len(having)
}

func (p page) cost(changes []*change, each bool) {
	p.line("\n3. Cost: whole requests, with schemas and tools, against `git diff`")
	p.line("\tchanges\tcalls\trequest bytes\tdiff bytes\tratio")
	groups := map[string][]*change{}
	for _, c := range changes {
		folder := path.Dir(c.name) + "/"
		groups[folder] = append(groups[folder], c)
		if each {
			groups[c.name] = []*change{c}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		p.costOf(name, groups[name])
	}
	p.costOf("total", changes)
}

func (p page) costOf(name string, changes []*change) {
	var calls, sent, diff int
	for _, c := range changes {
		calls, sent, diff = calls+c.calls, sent+c.requestBytes, diff+c.diffBytes
	}
	p.line("%s\t%d\t%d\t%d\t%d\t%.2fx", name, len(changes), calls, sent, diff, float64(sent)/float64(max(diff, 1)))
}

func (p page) secrets(s *secrecy) {
	p.line("\n4. Planted secrets of %d kinds", s.kinds)
	for _, kind := range s.missed {
		p.line("  missed\t%s", kind)
	}
	for _, leak := range slices.Sorted(slices.Values(s.leaks)) {
		p.line("  leaked\t%s", leak)
	}
	p.line("Found: %s", share(s.planted-len(s.missed), s.planted))
	var places []string
	for _, place := range slices.Sorted(maps.Keys(s.searched)) {
		places = append(places, fmt.Sprintf("%d bytes of %s", s.searched[place], place))
	}
	p.line("Leaks: %d, in %s", len(s.leaks), strings.Join(places, ", "))
}
