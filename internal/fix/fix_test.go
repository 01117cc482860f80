package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func TestReplacementsKeepAllElseAsItIs(t *testing.T) {
	at := func(line int, quote, replacement string) *review.Judged {
		anchor := review.Anchor{Path: "a.txt", StartLine: line, EndLine: line + strings.Count(quote, "\n"), Quote: quote}
		return &review.Judged{Finding: review.Finding{Anchor: anchor, Replacement: &replacement}}
	}
	for name, c := range map[string]struct {
		before, after, refusal string
		findings               []*review.Judged
	}{
		"two in one file":  {"a\nb\nc\n", "1\n2\nb\n", "", []*review.Judged{at(1, "a", "1\n2"), at(3, "c", "")}},
		"CRLF and a BOM":   {"\ufeffa\r\nb\r\nc\r\n", "\ufeff1\r\n2\r\nc\r\n", "", []*review.Judged{at(1, "a\nb", "1\n2")}},
		"no final newline": {"a\nb", "a\n1", "", []*review.Judged{at(2, "b", "1")}},
		"moved code":       {"new\na\nb\n", "new\na\nb\n", "has moved", []*review.Judged{at(3, "b", "1"), at(1, "a", "2")}},
		"an overlap":       {"a\nb\n", "a\nb\n", "overlaps", []*review.Judged{at(1, "a\nb", "1"), at(2, "b", "2")}},
	} {
		g, dir := NewWithT(t), t.TempDir()
		g.Expect(os.WriteFile(filepath.Join(dir, "a.txt"), []byte(c.before), 0o600)).To(Succeed())
		if err := Apply(dir, c.findings); c.refusal == "" {
			g.Expect(err).NotTo(HaveOccurred(), name)
		} else {
			g.Expect(err).To(MatchError(ContainSubstring(c.refusal)), name)
		}
		g.Expect(os.ReadFile(filepath.Join(dir, "a.txt"))).To(BeEquivalentTo(c.after), name)
	}
}
