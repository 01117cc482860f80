package checks

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// maxBlamed bounds the files whose history is read.
const maxBlamed = 200

var (
	guard = regexp.MustCompile(`(?i)^\s*(\} ?)?(else )?(if|elif|unless|guard|assert\w*|require)\b|` +
		`\b\w*(validat|sanitiz|escape|verify|authoriz|ratelimit|timeout|deadline|maxbytes|max_?(size|retries|conn))\w*\s*[(:=]|\.r?lock\(`)
	incident = regexp.MustCompile(`\b(incident|post-?mortem|outage|hotfix|sev-?[0-2]\b|inc-\d+|cve-\d{4}-\d+|ghsa-\w{4}-)`)
	// incidentWords spare most messages the expression.
	incidentWords = []string{"inc", "mortem", "outage", "hotfix", "sev", "cve-", "ghsa-"}
)

func fixesIncident(message string) bool {
	message = strings.ToLower(message)
	for line := range strings.Lines(message) {
		if slices.ContainsFunc(incidentWords, func(word string) bool { return strings.Contains(line, word) }) &&
			incident.MatchString(strings.ReplaceAll(line, "incidental", "")) {
			return true
		}
	}
	return false
}

// checkHistory raises each deleted or reworded guard that the fix of an incident introduced.
func checkHistory(ctx context.Context, change *Change) (result, error) {
	if !change.Settings.History {
		return result{}, nil
	}
	guards, files := lostGuards(change)
	if len(guards) == 0 {
		return result{}, nil
	}
	origins, shallow, err := change.Origins(ctx, guards, fixesIncident)
	r := result{sources: []review.Source{{Name: "history", State: review.Available}}}
	switch {
	case err != nil:
		return result{}, err
	case shallow:
		r.sources[0].State, r.sources[0].Reason = review.Partial, "the clone is shallow; run `git fetch --unshallow`"
	case len(guards) == maxBlamed:
		r.sources[0].State, r.sources[0].Reason = review.Partial, fmt.Sprintf("only %d files were traced", maxBlamed)
	}
	seen := map[[2]string]bool{}
	for _, origin := range origins {
		if key := [2]string{origin.Path, origin.Commit}; !seen[key] {
			seen[key] = true
			subject, _, _ := strings.Cut(origin.Message, "\n")
			r.findings = append(r.findings, review.Finding{
				Anchor: files[origin.Path].At(review.Base, origin.Line, origin.Line), Rule: origin.Commit[:12],
				Severity: review.Critical, Category: review.Correctness, Trigger: review.TriggerIncident,
				Title: fmt.Sprintf("Removes or changes a guard from the incident fix %.7s", origin.Commit),
				Body: fmt.Sprintf("Commit %s (%s) added this line to fix an incident. Make sure that it cannot happen again.",
					origin.Commit, strings.ToValidUTF8(subject, "")),
			})
		}
	}
	return r, nil
}

// lostGuards gives the base's lines that guard something and are not merely moved, and their files, by the base's path.
func lostGuards(change *Change) (guards map[string][]int, files map[string]*File) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	guards, files = map[string][]int{}, map[string]*File{}
	for i := range change.Files {
		file := &change.Files[i]
		if file.Skipped || file.Change == review.Added || isAuxiliary(file.basePath()) || len(guards) == maxBlamed {
			continue
		}
		moved := map[string]int{}
		for _, number := range file.addedLines() {
			moved[squeeze(file.Head.Lines[number-1])]++
		}
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				if !line.Removed() || !guard.MatchString(line.Text) {
					continue
				}
				if moved[squeeze(line.Text)]--; moved[squeeze(line.Text)] < 0 {
					guards[file.basePath()], files[file.basePath()] = append(guards[file.basePath()], line.Old), file
				}
			}
		}
	}
	return guards, files
}
