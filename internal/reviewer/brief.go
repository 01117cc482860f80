package reviewer

import (
	"maps"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// maxAlerts is the most that a slice sends.
const maxAlerts = 8

// A brief says who reads some files, and for what.
type brief struct {
	review.Reviewer
	// roster lists files of the change that others read.
	roster []string
	// alerts narrow the reading to what other slices asked for.
	alerts []review.Alert
	// specs narrow it to where the code and these documents disagree.
	specs map[string][]string
	// library is nil unless the organisation's knowledge may be asked.
	library *library
}

func (b *brief) role(settings *review.Settings, evidence *task.Evidence) role {
	general := b.alerts == nil && b.specs == nil
	wishes := strings.TrimSpace(settings.Instructions + "\n" + b.Focus)
	return reviewRole(extras{
		Checklists: general && len(evidence.Checklists) > 0, Knowledge: b.library != nil, Roster: general && len(b.roster) > 0,
		Spec: b.specs != nil, Alerts: b.alerts != nil,
	}).with(wishes, evidence.Language)
}

// subject is what the reading is about, so it stays however small the window.
func (b *brief) subject() string {
	var out strings.Builder
	for _, path := range slices.Sorted(maps.Keys(b.specs)) {
		out.WriteString(block("spec", literal(path)+"\n"+strings.Join(b.specs[path], "\n")))
	}
	if b.alerts != nil {
		out.WriteString(block("alerts", literal(b.alerts)))
	}
	return out.String()
}

func (b batch) renderChecklists() string {
	if b.alerts != nil || b.specs != nil {
		return ""
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.Checklists)) {
		if slices.ContainsFunc(b.Documents, func(d review.Document) bool { return slices.Contains(d.Checklists, name) }) {
			out.WriteString(name + ": " + b.Checklists[name].Text + "\n")
		}
	}
	return block("checklists", out.String())
}

func (b *brief) renderRoster() string {
	if len(b.roster) == 0 {
		return ""
	}
	return block("roster", literal(b.roster))
}

// admit makes an entry a finding of this reader. A basis counts only if the model
// was really shown it, since it can make the finding Critical.
func (b batch) admit(e *entry) (review.Finding, error) {
	f, err := admit(e.Claim, b.Documents)
	if err != nil {
		return f, err
	}
	if b.specs != nil {
		if f.Spec, err = e.passage.Confirm(func(path string) []string { return b.specs[path] }); err != nil {
			return review.Finding{}, err
		}
	}
	if slices.Contains(review.FindDocument(b.Documents, f.Path).Checklists, e.basis) {
		f.Cite(b.Checklists[e.basis].Basis)
	} else if b.library.mentions(e.basis) {
		f.Cite(review.Basis{Kind: review.BasisDecision, Name: e.basis})
	}
	f.Source = b.Name
	return review.Identify(f), nil
}

// readAlerts keeps those that lead from this batch to the roster.
func (b batch) readAlerts(a answer) []review.Alert {
	var alerts []review.Alert
	items, _ := a["alerts"].([]any)
	for _, item := range items {
		object, _ := item.(map[string]any)
		fields := answer(object)
		alert := review.Alert{From: fields.text("from"), To: fields.text("to"), Text: strings.TrimSpace(fields.text("text"))}
		if !slices.Contains(b.paths(), alert.From) {
			alert.From = b.paths()[0]
		}
		if slices.Contains(b.roster, alert.To) && alert.Text != "" {
			alerts = append(alerts, alert)
		}
	}
	return alerts
}
