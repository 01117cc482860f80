package v1alpha1

import (
	"cmp"
	"fmt"
)

// Outcomes are the names and values that a pipeline's step gives as its results. The verdict is None if there is none.
func (r *ReviewRun) Outcomes() [][2]string {
	counts := cmp.Or(r.Status.Findings, &FindingCounts{})
	return [][2]string{
		{"run", r.Name}, {"verdict", cmp.Or(r.Status.Verdict, "None")}, {"reason", cmp.Or(r.Status.Reason, "None")},
		{"open", fmt.Sprint(counts.Open)}, {"critical", fmt.Sprint(counts.Critical)}, {"warning", fmt.Sprint(counts.Warning)},
	}
}
