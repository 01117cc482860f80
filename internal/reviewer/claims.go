package reviewer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// An entry is one item of an answer's findings, whatever the model put there.
type entry struct {
	review.Claim
	// basis names a checklist or a decision, and passage is a specification's.
	basis   string
	passage review.SpecQuote
	// Number counts from 1, and Problem says why the entry was refused.
	Number  int
	Problem error
	// serious is true unless the entry is blank or says that it is minor.
	serious bool
}

func readEntries(a answer) []entry {
	items, _ := a["findings"].([]any)
	entries := make([]entry, len(items))
	for i, item := range items {
		claim := readClaim(item)

		object, _ := item.(map[string]any)
		fields := answer(object)
		entries[i] = entry{
			Claim: claim, Number: i + 1, serious: claim.Serious() || !claim.Minor() && !blank(item), basis: strings.TrimSpace(fields.text("basis")),
			passage: review.SpecQuote{Type: review.Divergence(fields.text("type")), Path: fields.text("spec_path"), Quote: fields.text("spec_quote")},
		}
	}
	return entries
}

func readClaim(item any) review.Claim {
	object, _ := item.(map[string]any)
	fields := answer(object)
	claim := review.Claim{
		Path: fields.text("path"), Quote: fields.text("quote"), Title: fields.text("title"), Body: fields.text("body"),
		Severity: fields.text("severity"), Category: fields.text("category"), Trigger: fields.text("trigger"),
	}
	claim.Line, _ = strconv.Atoi(fields.text("line")) // it is only a hint
	if replacement, ok := fields["replacement"].(string); ok {
		// Models write "" for "no proposal" too often for it to mean "delete this".
		if strings.TrimSpace(replacement) != "" && replacement != "null" {
			claim.Replacement = &replacement
		}
	}
	return claim
}

// blank reports whether a JSON value holds no text at all.
func blank(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !blank(item) })
	case map[string]any:
		for _, field := range value {
			if !blank(field) {
				return false
			}
		}
	}
	return true
}

// restates reports whether two entries are about the same thing. A repair
// changes what was wrong, so any one part that stayed is enough.
func (e *entry) restates(other *entry) bool {
	same := func(a, b string) bool { return a != "" && a == b }
	return e.Claim == other.Claim || same(e.Title, other.Title) || same(e.Body, other.Body) ||
		e.Path == other.Path && (same(e.Quote, other.Quote) || e.Line > 0 && e.Line == other.Line)
}

// admit takes the quote as it stands or, failing that, without a copied gutter.
func admit(claim review.Claim, documents []review.Document) (review.Finding, error) {
	finding, err := review.Admit(claim, review.SourceReviewer, documents)
	if stripped := stripGutter(claim.Quote); err != nil && stripped != claim.Quote {
		// The replacement may have a gutter too, or be a diff. Applying it is unsafe.
		claim.Quote, claim.Replacement = stripped, nil
		return review.Admit(claim, review.SourceReviewer, documents)
	}
	// A model that trims the indent off its quote trims it off its replacement too.
	indent, trimmed := strings.CutSuffix(finding.Quote, claim.Quote)
	if r := finding.Replacement; r != nil && trimmed && strings.TrimLeft(*r, " \t") == *r {
		finding.Replacement = new(indent + *r)
	}
	return finding, err
}

// gutter matches what a prompt puts before one line.
var gutter = regexp.MustCompile(`^(?: *\d+(?:[-+ :|]|$)|[-+])`)

// stripGutter takes the numbers and marks off lines that were copied from a
// prompt. Removed and added lines are in no file together, so of both it keeps
// the added.
func stripGutter(quote string) string {
	var all, head []string
	added := false
	for line := range strings.SplitSeq(quote, "\n") {
		mark := gutter.FindString(line)
		all = append(all, line[len(mark):])
		if !strings.HasSuffix(mark, "-") {
			head = append(head, line[len(mark):])
		}
		added = added || strings.HasSuffix(mark, "+")
	}
	if added {
		return strings.Join(head, "\n")
	}
	return strings.Join(all, "\n")
}
