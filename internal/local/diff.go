package local

import (
	"encoding/json"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Diff is the hunks that people are shown, as JSON. Most reviews only keep it, so it stays encoded.
type Diff struct{ json.RawMessage }

// Documents decodes it. A diff that could not be made has none.
func (d Diff) Documents() (documents []review.Document) {
	_ = json.Unmarshal(d.RawMessage, &documents) // without it, a page shows the findings alone
	return documents
}

func (p *prepared) loadDiff(plan *review.Plan) (diff Diff) {
	if p.cache != nil && p.cache.GetJSON(cacheScope, task.DiffKey(p.key), &diff) {
		return diff
	}
	if shown, err := p.evidence(plan.Shown()); err == nil {
		diff.RawMessage, _ = json.Marshal(review.HunksOnly(shown.Documents)) // plain data always encodes
		p.save(func() error { return p.cache.PutJSON(cacheScope, task.DiffKey(p.key), diff) })
	}
	return diff
}
