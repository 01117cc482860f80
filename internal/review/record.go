package review

import (
	"time"
)

// Output is what a task returns: a Failure, or the field for its kind.
type Output struct {
	Failure *Failure `json:"failure,omitempty"`
	Plan    *Plan    `json:"plan,omitempty"`
	// Recall is added to a plan by Accept, for a run of a series. No task sets it.
	Recall *Recall `json:"recall,omitempty"`
	Slices []Slice `json:"slices,omitempty"`
	Result *Result `json:"result,omitempty"`
}

// Cause returns why the task failed or left a file unread, or nil if it did neither.
func (o *Output) Cause() *Failure {
	if o.Result == nil {
		return o.Failure
	}
	return o.Result.Unread()
}

// Unread returns why a file was left unread, or nil if none was.
func (r *Result) Unread() *Failure {
	for _, reading := range r.Files {
		if reading.Failure != nil {
			return reading.Failure
		}
	}
	return nil
}

// Record is a task's accepted output and what it cost. It never changes.
type Record struct {
	Task string `json:"task"`
	Output
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	// Usage is measured by the gateway, never reported by the task.
	Usage Usage `json:"usage,omitzero"`
}

// Result is what a slice's review, a lane or the follow-up found.
type Result struct {
	// Files has one entry for each file of a slice. Other tasks have none.
	Files    []Reading `json:"files,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Summary says in a sentence or two what the slice changes.
	Summary string `json:"summary,omitempty"`
	// Dropped counts claims that could not be admitted, even after repair.
	Dropped Dropped `json:"dropped,omitzero"`
	// Withheld counts remarks that the reviewer held to be true, but of no help.
	Withheld int `json:"withheld,omitempty"`
	// Sources discloses what the task had to do without, such as one of several reviewers.
	Sources  []Source  `json:"sources,omitempty"`
	Alerts   []Alert   `json:"alerts,omitempty"`
	FollowUp *FollowUp `json:"followUp,omitempty"`
}

// Reading says that a file was reviewed or, with a Failure, why it was not.
type Reading struct {
	Path    string   `json:"path"`
	Failure *Failure `json:"failure,omitempty"`
}

// Dropped counts lost claims. Serious ones are among the Total.
type Dropped struct {
	Total   int `json:"total"`
	Serious int `json:"serious"`
}

// Add counts one lost claim.
func (d *Dropped) Add(serious bool) {
	d.Total++
	if serious {
		d.Serious++
	}
}

// Usage is what models were asked and answered.
type Usage struct {
	// Calls counts requests that a model answered.
	Calls int64 `json:"calls"`
	// InputTokens includes CachedInputTokens, which the provider read from its cache.
	InputTokens       int64 `json:"inputTokens"`
	OutputTokens      int64 `json:"outputTokens"`
	CachedInputTokens int64 `json:"cachedInputTokens"`
	// CacheHits counts requests that Assay's reply cache answered, at no cost.
	CacheHits int64 `json:"cacheHits"`
	// Cost is by the profile's prices, if it has any.
	Cost float64 `json:"cost,omitempty"`
}

// Plus returns the sum.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Calls:             u.Calls + v.Calls,
		InputTokens:       u.InputTokens + v.InputTokens,
		OutputTokens:      u.OutputTokens + v.OutputTokens,
		CachedInputTokens: u.CachedInputTokens + v.CachedInputTokens,
		CacheHits:         u.CacheHits + v.CacheHits,
		Cost:              u.Cost + v.Cost,
	}
}

// Tokens is what counts against a budget.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }
