// Package eval scores reviews against labelled pull requests, in AACR-Bench's format.
package eval

import (
	"fmt"
	"regexp"
	"time"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Sample is a pull request and the comments that it deserves.
type Sample struct {
	URL    string  `json:"githubPrUrl"`
	Base   string  `json:"source_commit"`
	Head   string  `json:"target_commit"`
	Labels []Label `json:"comments"`
}

// Label is one such comment. Its side is left for removed lines.
type Label struct {
	Note string `json:"note"`
	Path string `json:"path"`
	Side string `json:"side"`
	From int    `json:"from_line"`
	To   int    `json:"to_line"`
}

var pullURL = regexp.MustCompile(`^https?://[^/]+/(\w[\w.-]*/\w[\w.-]*)/pull/\d+`)

// Repository is the owner and the name, or empty.
func (s *Sample) Repository() string { return append(pullURL.FindStringSubmatch(s.URL), "", "")[1] }

// Judge says whether a label and a finding on the same lines are about the same problem.
type Judge func(label *Label, finding *review.Finding) (bool, error)

// Matches pairs labels with findings on overlapping lines, each at most once, and counts the pairs.
// With a nil judge, the lines are enough.
func Matches(labels []Label, findings []report.Finding, judge Judge) (int, error) {
	taken := map[int]bool{}
	for i := range labels {
		label := &labels[i]
		for k := range findings {
			f := &findings[k].Finding
			if taken[k] || f.Path != label.Path || (f.Side == review.Base) != (label.Side == "left") || f.StartLine > max(label.To, label.From) || f.EndLine < label.From {
				continue
			}
			if judge != nil {
				if same, err := judge(label, f); err != nil {
					return 0, err
				} else if !same {
					continue
				}
			}
			taken[k] = true
			break
		}
	}
	return len(taken), nil
}

// Score sums up samples. The labels of one that could not be reviewed count as missed.
type Score struct {
	Samples, Unread, Labels, Findings, Overlapping, Judged int
	Tokens                                                 int64
	Time                                                   time.Duration
}

// Rates words the precision and the recall of that many matches.
func (s *Score) Rates(matches int) string {
	return fmt.Sprintf("precision %d of %d (%.1f%%), recall %d of %d (%.1f%%)",
		matches, s.Findings, 100*float64(matches)/float64(max(s.Findings, 1)), matches, s.Labels, 100*float64(matches)/float64(max(s.Labels, 1)))
}
