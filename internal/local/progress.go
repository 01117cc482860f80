package local

import (
	"time"

	"assay.dev/assay/internal/review"
)

const progressInterval = 100 * time.Millisecond

// Progress is how far a review has come. Slices and Files are 0 until prepare ends.
type Progress struct {
	Slices, SlicesDone int
	Files, FilesDone   int
	// Usage includes what the running tasks have spent.
	Usage   review.Usage
	Elapsed time.Duration
}

// await returns the next task to finish, and reports progress meanwhile.
func (r *run) await(files []review.Coverage) finished {
	if r.Progress == nil {
		return <-r.finished
	}
	for {
		// Ticks keep to the run's clock, so that a stream of short tasks cannot starve them.
		tick := time.After(progressInterval - time.Since(r.started)%progressInterval)
		select {
		case f := <-r.finished:
			return f
		case <-tick:
			r.Progress(r.progress(files))
		}
	}
}

func (r *run) progress(files []review.Coverage) Progress {
	p := Progress{Slices: len(r.state.Slices()), Files: len(files), Usage: r.state.Usage(), Elapsed: time.Since(r.started)}
	for _, slice := range r.state.Slices() {
		if _, done := r.state.Records[slice.Name]; done {
			p.SlicesDone++
		}
	}
	for i := range files {
		if files[i].State != review.FilePending {
			p.FilesDone++
		}
	}
	for _, session := range r.sessions {
		p.Usage = p.Usage.Plus(session.Usage())
	}
	return p
}
