package reviewer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/review"
)

const (
	// maxMerged is how many findings the merge is shown. The rest stand as they are.
	maxMerged = 100
	// mergedBody is how much of each it is shown, in characters.
	mergedBody = 200
)

// followUp checks the alerts, verifies findings from elsewhere, and merges. It raises no further work.
func (j *assignment) followUp(ctx context.Context) (review.Result, error) {
	agenda, said := &j.spec.Agenda, &review.FollowUp{Verifications: map[string]review.Verification{}}
	// Without its document a finding merely stays open.
	unverified := slices.DeleteFunc(slices.Clone(agenda.Unverified), func(f review.Finding) bool {
		return review.FindDocument(j.Evidence.Documents, f.Path) == nil
	})
	var result review.Result
	var mergeFailure error
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { result, err = j.checkAlerts(ctx); return err })
	group.Go(func() error { return j.verify(ctx, unverified) })
	group.Go(func() error {
		if mergeFailure = j.merge(ctx, said); isFailure(mergeFailure) {
			return nil
		}
		return mergeFailure
	})
	if err := group.Wait(); err != nil {
		return review.Result{}, err
	}
	for i := range unverified {
		said.Verifications[unverified[i].ID] = *unverified[i].Verification
	}
	if mergeFailure != nil {
		result.Sources = append(result.Sources, review.Source{Name: "merge", State: review.Missing, Reason: mergeFailure.Error()})
	}
	result.FollowUp = said
	return result, nil
}

// checkAlerts reads each file that got alerts again, beside the files that sent them.
func (j *assignment) checkAlerts(ctx context.Context) (review.Result, error) {
	byTarget := map[string][]review.Alert{}
	for _, alert := range j.spec.Agenda.Alerts {
		byTarget[alert.To] = append(byTarget[alert.To], alert)
	}
	targets := slices.Sorted(maps.Keys(byTarget))
	readings, err := inParallel(ctx, len(targets), func(ctx context.Context, i int) (review.Result, error) {
		paths := []string{targets[i]}
		for _, alert := range byTarget[targets[i]] {
			paths = append(paths, alert.From)
		}
		reader := review.Reviewer{Name: j.spec.Name, Model: j.spec.Settings.Reviewer}
		return j.readFiles(ctx, &brief{Reviewer: reader, alerts: byTarget[targets[i]]}, paths)
	})
	return gather("alerts", readings), err
}

func (j *assignment) merge(ctx context.Context, into *review.FollowUp) error {
	agenda := &j.spec.Agenda
	if len(agenda.Findings) == 0 {
		return nil
	}
	var listing strings.Builder
	for i := range agenda.Findings[:min(len(agenda.Findings), maxMerged)] {
		f := &agenda.Findings[i]
		listing.WriteString(literal(map[string]string{"id": f.ID, "path": f.Path, "title": f.Title, "body": review.Clip(f.Body, mergedBody)}) + "\n")
	}
	prompt := block("findings", listing.String()) + block("summaries", review.Clip(strings.Join(agenda.Summaries, "\n"), review.MaxBody))
	start := newConversation(j.Model, j.spec.Settings.Reviewer, mergeRole.with("", j.Evidence.Language))
	a, err := hold(start, func(c *conversation) (answer, error) { return c.ask(ctx, prompt, isList) })
	into.Walkthrough, into.Concerns = strings.TrimSpace(a.text("walkthrough")), texts(a["concerns"])
	groups, _ := a["duplicates"].([]any)
	for _, group := range groups {
		into.Duplicates = append(into.Duplicates, texts(group))
	}
	return err
}

// texts keeps the strings of what should be a list of them.
func texts(value any) []string {
	var kept []string
	items, _ := value.([]any)
	for _, item := range items {
		if text, _ := item.(string); strings.TrimSpace(text) != "" {
			kept = append(kept, text)
		}
	}
	return kept
}
