package checks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
	"assay.dev/assay/test/planted"
)

// oneFile is a change to one file. With no base, the file is new.
type oneFile struct {
	path, base, head string
	skipped          bool
	// rules and others are on the base.
	rules  string
	others map[string]string
}

// change takes a line for added if the base lacks it.
func (o oneFile) change(t *testing.T) *Change {
	t.Helper()
	g := NewWithT(t)
	parsed, err := rules.Parse([]byte(o.rules))
	g.Expect(err).NotTo(HaveOccurred())
	scanner, err := secrets.New(parsed.SecretOptions())
	g.Expect(err).NotTo(HaveOccurred())

	f := File{
		Document: &review.Document{Path: o.path, Change: review.Modified, Hunks: make([]review.Hunk, 1)},
		RawBase:  o.base, RawHead: o.head, Skipped: o.skipped,
		BaseSecrets: scanner.Scan(o.path, o.base), HeadSecrets: scanner.Scan(o.path, o.head),
	}
	if o.base == "" {
		f.Change = review.Added
	}
	f.Base.Lines, f.Head.Lines = strings.Split(scanner.Redact(o.base), "\n"), strings.Split(scanner.Redact(o.head), "\n")
	for i, line := range strings.Split(o.head, "\n") {
		if !slices.Contains(strings.Split(o.base, "\n"), line) {
			f.Hunks[0].Lines = append(f.Hunks[0].Lines, review.Line{New: i + 1, Text: f.Head.Lines[i]})
		}
	}
	return &Change{Files: []File{f}, Rules: parsed, Scanner: scanner, ReadBase: func(_ context.Context, path string) ([]byte, error) {
		if text, ok := o.others[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}}
}

func runSource(t *testing.T, source string, change *Change) ([]review.Finding, []review.Source) {
	t.Helper()
	return runAll(t.Context(), change, slices.DeleteFunc(slices.Clone(builtIn), func(c check) bool { return c.source != source }))
}

// outcome says what each finding of one check does, and where: "blocks:3 advises:7".
func (o oneFile) outcome(t *testing.T, source string) string {
	t.Helper()
	return outcome(t, source, o.change(t))
}

func outcome(t *testing.T, source string, change *Change) string {
	t.Helper()
	findings, sources := runSource(t, source, change)
	NewWithT(t).Expect(sources).To(BeEmpty())
	effects := make([]string, len(findings))
	for i, f := range findings {
		effect := "advises"
		if f.Blocking {
			effect = "blocks"
		} else if f.Decisive() {
			effect = "human"
		}
		effects[i] = fmt.Sprintf("%s:%d", effect, f.StartLine)
	}
	return strings.Join(effects, " ")
}

func TestABrokenCheckIsAFaultAndTheOthersStillReport(t *testing.T) {
	g := NewWithT(t)
	token := planted.Secrets(1)[0].Value
	at := func(line int) review.Finding {
		return review.Finding{Anchor: review.Anchor{Path: "a", StartLine: line}, Title: token, Body: token}
	}
	findings, sources := runAll(t.Context(), oneFile{path: "a"}.change(t), []check{
		{source: "crashing", run: func(context.Context, *Change) (result, error) { panic(token) }},
		{source: "failing", tier: review.Heuristic, run: func(context.Context, *Change) (result, error) {
			return result{findings: []review.Finding{at(2), at(1), at(2)}}, errors.New("no feed")
		}},
	})
	g.Expect(sources).To(HaveExactElements(
		And(HaveField("Name", "crashing check"), HaveField("Fault", true)),
		review.Source{Name: "failing check", State: review.Missing, Reason: "no feed", Fault: true},
	))
	g.Expect(findings).To(HaveExactElements(HaveField("StartLine", 1), HaveField("StartLine", 2)))
	g.Expect(findings).To(HaveEach(And(HaveField("Source", "failing"), HaveField("Tier", review.Heuristic), HaveField("ID", Not(BeEmpty())))))
	g.Expect(fmt.Sprint(findings, sources)).NotTo(ContainSubstring(token))
}
