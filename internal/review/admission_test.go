package review_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func TestTheQuoteDecidesTheLines(t *testing.T) {
	for name, tc := range map[string]struct {
		quote      string
		hint       int
		side       review.Side
		start, end int
	}{
		"a wrong line":                  {"for i := 0; i <= len(items); i++ {", 99, review.Head, 5, 5},
		"other white space":             {"for i:=0;  i<=len(items); i++ {\r\n", 0, review.Head, 5, 5},
		"part of a line":                {"i <= len(items)", 0, review.Head, 5, 5},
		"lines around a blank one":      {"i++ {\nsum += items[i].Price", 0, review.Head, 5, 7},
		"a changed line over its twin":  {"return nil", 2, review.Head, 9, 9},
		"an unchanged line":             {"func Clear() error {", 0, review.Head, 1, 1},
		"a removed line":                {"if items == nil {", 0, review.Base, 5, 5},
		"context, then a removed line":  {"(int, error) {\nif items == nil {", 0, review.Base, 4, 5},
		"the hinted one of short lines": {"}", 10, review.Head, 10, 10},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			c := claim()
			c.Quote, c.Line = tc.quote, tc.hint
			d := cart()
			f, err := review.Admit(c, review.SourceReviewer, []review.Document{d})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect([]any{f.Side, f.StartLine, f.EndLine}).To(Equal([]any{tc.side, tc.start, tc.end}))
			g.Expect(f.Quote).To(Equal(strings.Join(d.Version(tc.side).Lines[tc.start-1:tc.end], "\n")))
		})
	}
}

func TestAdmitRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*review.Claim){
		"not one of the files":    func(c *review.Claim) { c.Path = "other.go" },
		"severity must be":        func(c *review.Claim) { c.Severity = "High" },
		"title is empty":          func(c *review.Claim) { c.Title = " " },
		"longer than 120":         func(c *review.Claim) { c.Title = strings.Repeat("長", 121) },
		"body is empty":           func(c *review.Claim) { c.Body = "\n" },
		"quote is not in cart.go": func(c *review.Claim) { c.Quote = "for i := range items {" },
		"copy the lines":          func(c *review.Claim) { c.Quote = "" },
		"the quote is not":        func(c *review.Claim) { c.Quote = "sum" },
	} {
		t.Run(want, func(t *testing.T) {
			c := claim()
			spoil(&c)
			_, err := review.Admit(c, review.SourceReviewer, []review.Document{cart()})
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
		})
	}
}

func TestAnUnknownCategoryStillReachesAPerson(t *testing.T) {
	g := NewWithT(t)
	c := claim()
	c.Severity, c.Category = "warning", "bug"
	f, err := review.Admit(c, review.SourceReviewer, []review.Document{cart()})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(f.Decisive()).To(BeTrue())
}

func TestAReplacementIsKeptOnlyWhereItIsSafe(t *testing.T) {
	for name, tc := range map[string]struct {
		quote, proposed string
		crlf            bool
		want            *string
	}{
		"whole lines":    {quote: claim().Quote, proposed: "a\nb\n", want: new("a\nb")},
		"a CRLF file":    {quote: claim().Quote, proposed: "a\nb", crlf: true, want: new("a\r\nb")},
		"a deletion":     {quote: claim().Quote, proposed: "", want: new("")},
		"part of a line": {quote: "i <= len(items)", proposed: "i < len(items)"},
		"a removed line": {quote: "if items == nil {", proposed: "a"},
		"a mask":         {quote: claim().Quote, proposed: review.MaskPrefix + "key]"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			c, d := claim(), cart()
			c.Quote, c.Replacement, d.CRLF = tc.quote, &tc.proposed, tc.crlf
			f, err := review.Admit(c, review.SourceReviewer, []review.Document{d})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(f.Replacement).To(Equal(tc.want))
		})
	}
}

func TestAFingerprintOutlastsLinesAndWording(t *testing.T) {
	g := NewWithT(t)
	d := cart()
	f := review.Identify(review.Finding{Anchor: d.At(review.Head, 5, 5), Title: "One"})
	g.Expect(f.Declaration).To(Equal("Total"))

	moved := f
	moved.StartLine, moved.Title, moved.Quote = 50, "Another", "    "+strings.TrimSpace(f.Quote)
	g.Expect(review.Identify(moved).Fingerprint).To(Equal(f.Fingerprint))
	g.Expect(review.Identify(moved).ID).NotTo(Equal(f.ID))

	elsewhere := f
	elsewhere.Declaration = "Clear"
	g.Expect(review.Identify(elsewhere).Fingerprint).NotTo(Equal(f.Fingerprint))
}

func FuzzLocate(f *testing.F) {
	f.Add("+a := 1\n-b := 2\n c", "a := 1", 1)
	f.Fuzz(func(t *testing.T, diff, quote string, hint int) {
		d := document("f", "+"+strings.ReplaceAll(diff, "\n", "\n "))
		if anchor, _, found := d.Locate(quote, hint); found && anchor != d.At(anchor.Side, anchor.StartLine, anchor.EndLine) {
			t.Errorf("%+v is not in the document", anchor)
		}
	})
}

func TestNoShiftOfLinesChangesAFingerprint(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		filler := func() []string {
			return slices.Repeat([]string{[]string{"", "// filler", "step()"}[random.IntN(3)]}, random.IntN(40))
		}
		quote := fmt.Sprintf("total += price(%d)", seed)
		fingerprint := func() string {
			above, inside := filler(), filler()
			lines := slices.Concat(above, []string{"func Total() {"}, inside, []string{strings.Repeat("\t", random.IntN(4)) + quote}, filler(), []string{"}"})
			document := review.Document{Path: "a.go", Head: review.Version{
				Lines: append(lines, filler()...), Declarations: []review.Declaration{{Name: "Total", Start: len(above) + 1, End: len(lines)}},
			}}
			claim := review.Claim{Path: "a.go", Line: random.IntN(100), Quote: quote, Severity: "Warning", Title: fmt.Sprint(random.Int()), Body: "Why."}
			f, err := review.Admit(claim, review.SourceReviewer, []review.Document{document})
			if err != nil || f.StartLine != len(above)+len(inside)+2 {
				t.Fatalf("seed %d: admitted at line %d: %v", seed, f.StartLine, err)
			}
			return f.Fingerprint
		}
		if before, after := fingerprint(), fingerprint(); before != after {
			t.Fatalf("seed %d: %s became %s", seed, before, after)
		}
	}
}
