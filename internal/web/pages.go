package web

import (
	"embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

//go:embed assets templates
var files embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"prose":  func(text string) template.HTML { return template.HTML(report.ProseHTML(text)) },
		"line":   func(text string) template.HTML { return template.HTML(report.LineHTML(text)) },
		"plain":  report.Printable,
		"number": report.Number,
		"count":  review.Count,
		"runURL": runURL,
		"age":    func(t time.Time) string { return duration.HumanDuration(time.Since(t)) },
		"tone":   tone,
		"style": func() (template.CSS, error) {
			sheet, err := files.ReadFile("assets/page.css")
			return template.CSS(sheet), err
		},
	}).ParseFS(files, "templates/*.html"))
})

// Format is a report as one file that needs nothing else.
var Format = report.Format{Name: "html", ShowsDiff: true, Render: func(r *report.Report, _ report.Display) (string, error) {
	var out strings.Builder
	err := pages().ExecuteTemplate(&out, "file", newRunPage(r, everyFile))
	return out.String(), err
}}

// tone is the class that colours a run.
func tone(run desk.Run) string {
	switch {
	case run.Phase == v1alpha1.PhaseSucceeded:
		return string(review.MergeReady)
	case run.Phase == v1alpha1.PhaseFailed:
		return string(review.Blocked)
	case run.Gate != "":
		return string(review.NeedsHuman)
	}
	return "quiet"
}

// maxListed is how many runs of a repository are listed beside the others'.
const maxListed = 15

type list struct {
	Version string
	Groups  []*repository
}

type repository struct {
	Name string
	Runs []desk.Run
	More int
}

// newList groups runs by repository. With only set, it lists all runs of that one.
func newList(runs []desk.Run, only string) list {
	page, groups := list{Version: versionOf(runs...)}, map[string]*repository{}
	for i := range runs {
		name := runs[i].Repository
		if only != "" && name != only {
			continue
		}
		if groups[name] == nil {
			groups[name] = &repository{Name: name}
			page.Groups = append(page.Groups, groups[name])
		}
		// One that waits for a person is never left out.
		if group := groups[name]; only != "" || len(group.Runs) < maxListed || runs[i].Gate != "" {
			group.Runs = append(group.Runs, runs[i])
		} else {
			group.More++
		}
	}
	return page
}
