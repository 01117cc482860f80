package evidence

import (
	"cmp"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
	"assay.dev/assay/internal/task"
)

// checklists gives each document the practices and the ledger's entries that are for it.
// One whose evidence is missing is left out, and disclosed.
func (m *material) checklists(settings *review.Settings, documents []*review.Document, manifest []review.Source) (map[string]task.Checklist, []review.Source) {
	chosen := map[string]task.Checklist{}
	var unready []string
	choose := func(kind review.BasisKind, prefix string, all []rules.Checklist) {
		for i := range all {
			c := &all[i]
			name := prefix + c.Name
			lacking := slices.IndexFunc(manifest, func(s review.Source) bool { return s.State == review.Missing && slices.Contains(c.Needs, s.Name) })
			for _, document := range documents {
				if !c.Applies(document.Path, func() string { return changedText(document) }) {
					continue
				}
				if lacking >= 0 {
					unready = append(unready, name+" needs "+manifest[lacking].Name)
					break
				}
				document.Checklists = append(document.Checklists, name)
				if _, known := chosen[name]; !known {
					basis := review.Basis{Kind: kind, Name: c.Name, Revision: cmp.Or(c.Revision, review.Digest(c.Text)[:8])}
					chosen[name] = task.Checklist{Basis: basis, Text: m.scanner.Mask("", c.Text)}
				}
			}
		}
	}
	if settings.Practices {
		choose(review.BasisPractice, "", m.rules.Practices())
	}
	if settings.Misses {
		choose(review.BasisMiss, "miss/", m.rules.Misses())
	}
	if len(unready) == 0 {
		return chosen, nil
	}
	return chosen, []review.Source{{Name: "checklists", State: review.Partial, Reason: "not applied: " + strings.Join(unready, ", ")}}
}

func changedText(document *review.Document) string {
	var text strings.Builder
	for _, hunk := range document.Hunks {
		for _, line := range hunk.Lines {
			if line.Added() || line.Removed() {
				text.WriteString(line.Text + "\n")
			}
		}
	}
	return text.String()
}
