package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/internal/review"
)

// This file holds the words that the renderings for people share.

const (
	// maxLeading is how many items of attention open a report. The later sections
	// hold the rest.
	maxLeading   = 3
	maxSummaries = 8
	separator    = " · "
)

// headline gives the verdict in words, and what it asks of the reader.
func (r *Report) headline() (verdict, meaning string) {
	switch {
	case r.Verdict == review.Blocked:
		return "Blocked", "Fix this before you merge."
	case r.Verdict == review.NeedsHuman && len(r.Attention) == 0:
		return "Needs a human", "Its findings were closed after it ended, which counts from the next review."
	case r.Verdict == "" && r.Failure == nil:
		return "No verdict", "The review is not complete."
	case r.Verdict == review.NeedsHuman:
		return "Needs a human", Number(int64(len(r.Attention))) + plural(len(r.Attention), " thing", " things") + " to judge before you merge."
	case r.Verdict != review.MergeReady:
		return "Could not review", ""
	case len(r.Files) == 0:
		return "Merge ready", "There is no change to review."
	}
	return "Merge ready", "Nothing needs a person's attention."
}

// Words is the wording that a rendering outside this package shares with those in it.
type Words struct {
	Verdict, Meaning   string
	Scope, Tally, Gaps []string
	Remarks            map[string][]string
}

// Words words the report as a whole.
func (r *Report) Words() Words {
	w := Words{Scope: r.scope(), Tally: r.tally(), Remarks: map[string][]string{}}
	w.Verdict, w.Meaning = r.headline()
	for _, source := range r.weakEvidence() {
		w.Gaps = append(w.Gaps, source.Name+" is "+describeSource(source))
	}
	for _, list := range r.remarks() {
		w.Remarks[list.title] = list.items
	}
	return w
}

// leading returns what the report opens with, and a line about the rest, if any.
func (r *Report) leading() (items []review.Attention, rest string) {
	items = slices.DeleteFunc(slices.Clone(r.Attention), func(a review.Attention) bool {
		return r.Failure != nil && a.Kind == review.AttentionUnread
	})
	return firstOf(items, maxLeading, "and %d more below")
}

func (r *Report) leadingSummaries() (summaries []string, rest string) {
	return firstOf(r.Summaries, maxSummaries, "and %d more")
}

func firstOf[T any](all []T, limit int, more string) (first []T, rest string) {
	if len(all) <= limit {
		return all, ""
	}
	return all[:limit], fmt.Sprintf(more, len(all)-limit)
}

// scope says which commits were compared, and how large the change is.
func (r *Report) scope() []string {
	if r.Commits.MergeBase == "" {
		return nil
	}
	head := fmt.Sprintf("%.7s", r.Commits.Head)
	if r.Commits.Uncommitted {
		head = "working tree"
	}
	facts := []string{fmt.Sprintf("%.7s → %s", r.Commits.MergeBase, head)}
	if len(r.Files) == 0 {
		return facts
	}
	var added, removed int64
	reviewed, reused := 0, 0
	for _, file := range r.Files {
		added, removed = added+int64(file.Added), removed+int64(file.Removed)
		if file.State == review.FileReviewed {
			reviewed++
		}
		if file.Reused {
			reused++
		}
	}
	facts = append(facts, "+"+Number(added)+" −"+Number(removed), fmt.Sprintf("%d of %s reviewed", reviewed, review.Count(len(r.Files), "file")))
	if reused > 0 {
		facts = append(facts, fmt.Sprintf("%d unchanged since the last review", reused))
	}
	return facts
}

// rigor says which rigor is in force, and who chose it.
func (r *Report) rigor() string {
	chooser := map[review.RigorOrigin]string{review.FromRun: "chosen for this run", review.FromRules: "from the rules", review.FromDefault: "the default"}
	return fmt.Sprintf("%s rigor (%s)", r.Rigor, chooser[r.RigorFrom])
}

// weakEvidence lists the sources that were partial or missing.
func (r *Report) weakEvidence() []review.Source {
	return slices.DeleteFunc(slices.Clone(r.Evidence), func(s review.Source) bool { return s.State == review.Available || len(r.Files) == 0 })
}

func describeSource(s review.Source) string {
	state := strings.ToLower(string(s.State))
	if s.Reason == "" {
		return state
	}
	return state + ": " + s.Reason
}

// tally counts what the report leaves out, and gives the cost.
func (r *Report) tally() []string {
	if len(r.Files) == 0 {
		return nil
	}
	var facts []string
	for _, count := range []struct {
		n          int
		noun, fate string
	}{
		{len(r.Refuted), "finding", "refuted"},
		{r.Triaged, "finding", "resolved or dismissed"},
		{len(r.Closed) - r.Triaged, "finding", "fixed"},
		{r.Withheld, "remark", "withheld"},
		{r.Dropped.Total, "malformed claim", "dropped"},
	} {
		if count.n > 0 {
			facts = append(facts, review.Count(count.n, count.noun)+" "+count.fate)
		}
	}
	return slices.Concat(facts, []string{r.rigor()}, cost(r.Usage), []string{Duration(r.Elapsed)})
}

func cost(u review.Usage) []string {
	facts := []string{"no tokens spent"}
	if u.Calls > 0 {
		cached := ""
		if u.CachedInputTokens > 0 {
			cached = " (" + Number(u.CachedInputTokens) + " cached)"
		}
		facts = []string{review.Count(int(u.Calls), "model call"), Number(u.InputTokens) + " tokens in" + cached + ", " + Number(u.OutputTokens) + " out"}
	}
	if u.Cost > 0 {
		facts = append(facts, fmt.Sprintf("cost %.4f", u.Cost))
	}
	if u.CacheHits > 0 {
		facts = append(facts, review.Count(int(u.CacheHits), "cached answer"))
	}
	return facts
}

// place is path:line, which editors and terminals open.
func place(path string, line int) string {
	if path == "" {
		return "the whole change"
	}
	if line == 0 {
		return printablePath(path)
	}
	return printablePath(path) + ":" + strconv.Itoa(line)
}

var basisWords = map[review.BasisKind]string{review.BasisPractice: "practice ", review.BasisMiss: "repeats the miss ", review.BasisDecision: "contradicts "}

// labels say what kind of finding it is, and where it came from.
func labels(f *review.Judged) []string {
	var facts []string
	if f.Side == review.Base && f.StartLine > 0 {
		facts = append(facts, "removed code")
	}
	facts = append(facts, strings.ToLower(string(f.Category)))
	if f.Source != review.SourceReviewer {
		facts = append(facts, oneLine(strings.TrimSuffix(f.Source+"/"+f.Rule, "/")))
	}
	if f.Scale != "" && !strings.EqualFold(f.Scale, string(f.Severity)) {
		facts = append(facts, "rated "+oneLine(f.Scale))
	}
	if b := f.Basis; b.Name != "" {
		facts = append(facts, strings.TrimSuffix(basisWords[b.Kind]+oneLine(b.Name+", revision "+b.Revision), ", revision "))
	}
	if f.Corroborated() {
		facts = append(facts, "corroborated")
	}
	if f.Stale {
		facts = append(facts, "its code has changed since")
	}
	switch {
	case f.Blocking:
		facts = append(facts, "blocks the change")
	case f.Trigger != "":
		facts = append(facts, "always needs a human")
	}
	return facts
}

// verification gives the verifier's outcome in words, and its reason.
func verification(v *review.Verification) (outcome, reason string) {
	outcome = "Verified"
	if v.Outcome != review.Verified {
		outcome = "Not verified"
	}
	if v.Reason == "" {
		return outcome + ".", ""
	}
	return outcome + ":", v.Reason
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Number writes a count with commas between its thousands.
func Number(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Duration writes a time no more exactly than a person cares for.
func Duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
