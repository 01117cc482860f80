package controller

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/review"
)

// buildPoll is the longest between two looks at a build.
const buildPoll = 30 * time.Second

// checkBuilds notes the required builds that failed. It is not ready while one is under way.
func (p *pass) checkBuilds(ctx context.Context, host forge.Forge, admission *ledger.Admission) (ready bool, err error) {
	required := admission.Profile.Gates.RequiredBuilds
	if len(required) == 0 {
		return true, nil
	}
	statuses, err := host.Statuses(ctx, admission.Change.Head)
	if err != nil {
		return false, err
	}
	failed, awaited := judgeBuilds(required, statuses)
	if admission.FailedBuilds = failed; len(failed) > 0 || awaited == "" {
		return true, nil
	}
	waited := p.now.Sub(p.run.CreationTimestamp.Time)
	if limit := admission.Profile.Timeout.Duration; waited >= limit {
		return false, review.Fail(review.DeadlineExceeded, "the required build %q did not finish within %s; check its name, or raise the profile's spec.timeout", awaited, limit)
	}
	p.progress(v1alpha1.PhasePending, reasonAwaitingBuild, fmt.Sprintf("Waiting for the required build %q", awaited))
	p.wakeIn(min(max(waited/4, time.Second), buildPoll))
	return false, nil
}

// judgeBuilds returns the required builds that failed, and the name of one that has not finished.
func judgeBuilds(required []string, statuses []forge.Status) (failed []review.Build, awaited string) {
	for _, name := range required {
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$")
		seen := publish.IsOwnStatus(name)
		for _, status := range statuses {
			if !pattern.MatchString(status.Name) || publish.IsOwnStatus(status.Name) {
				continue
			}
			seen = true
			build := review.Build{Name: secrets.Mask(status.Name), URL: secrets.Mask(status.URL)}
			if status.State == forge.Pending {
				awaited = build.Name
			} else if status.State != forge.Success && !slices.Contains(failed, build) {
				failed = append(failed, build)
			}
		}
		if !seen {
			awaited = name
		}
	}
	return failed, awaited
}
