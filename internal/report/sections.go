package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// section is findings under a heading.
type section struct {
	title    string
	findings []*review.Judged
}

const (
	titleCorroborated = "Corroborated findings"
	titleFindings     = "Findings"
	titleExternal     = "From linters and agents"
	titleAuthor       = "From the author"
	titleSpec         = "Against the specification: "
	titleHistory      = "History"
)

func titleOf(f *review.Judged) string {
	switch {
	case f.Spec.Type != "":
		return titleSpec + string(f.Spec.Type)
	case f.Trigger == review.TriggerIncident:
		return titleHistory
	case f.Corroborated():
		return titleCorroborated
	case f.Origin == review.External:
		return titleExternal
	case f.Origin == review.ByAuthor:
		return titleAuthor
	}
	return titleFindings
}

// sections groups the findings that are shown in full by how far to trust them, and sets the deferred ones apart.
func (r *Report) sections() (shown []section, deferred []*review.Judged) {
	byTitle := map[string][]*review.Judged{}
	for i := range r.Findings {
		if f := &r.Findings[i].Judged; r.Findings[i].Deferred {
			deferred = append(deferred, f)
		} else {
			byTitle[titleOf(f)] = append(byTitle[titleOf(f)], f)
		}
	}
	titles := []string{titleCorroborated, titleFindings, titleExternal, titleAuthor}
	for _, kind := range review.Divergences {
		titles = append(titles, titleSpec+string(kind))
	}
	for _, title := range append(titles, titleHistory) {
		if findings := byTitle[title]; findings != nil {
			shown = append(shown, section{title, findings})
		}
	}
	return shown, deferred
}

// remarkList is lines of prose under a heading.
type remarkList struct {
	title string
	items []string
}

// remarks are what is said of the change as a whole.
func (r *Report) remarks() []remarkList {
	var notes []string
	for _, note := range r.Notes {
		notes = append(notes, strings.TrimPrefix(cmp.Or(note.Path, Person(note.By))+": "+note.Text, ": "))
	}

	return slices.DeleteFunc([]remarkList{{"Across files", r.Concerns}, {"The author's context", notes}}, func(list remarkList) bool { return len(list.items) == 0 })
}

// aside is someone else's word on a finding.
type aside struct{ who, text string }

func asides(f *review.Judged) []aside {
	var all []aside
	if f.Spec.Quote != "" {
		all = append(all, aside{place(f.Spec.Path, f.Spec.Line) + " says:", f.Spec.Quote})
	}
	for _, o := range f.Opinions {
		who := fmt.Sprintf("%s (%s):", o.Source, cmp.Or(o.Scale, string(o.Severity)))
		if o.Path != f.Path || o.Source == f.Source {
			who = fmt.Sprintf("Also at %s (%s):", place(o.Path, o.Line), o.Severity)
		}
		all = append(all, aside{who, strings.TrimSuffix(o.Title, ".") + ". " + o.Body})
	}
	for _, note := range f.Notes {
		all = append(all, aside{cmp.Or(Person(note.By), "The author") + " notes:", note.Text})
	}
	return all
}

// Person is a decider's name without the forge that vouches for it.
func Person(by string) string { return strings.TrimPrefix(by, review.ForgeUser) }
