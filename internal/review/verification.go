package review

import (
	"path"
	"slices"
	"strings"
)

// Outcome is what the verifier made of a finding.
type Outcome string

// The outcomes.
const (
	Verified     Outcome = "Verified"
	Refuted      Outcome = "Refuted"
	Unverifiable Outcome = "Unverifiable"
)

// Outcomes lists them.
var Outcomes = []Outcome{Verified, Refuted, Unverifiable}

// Verification is a second opinion on a finding. A refutation carries its
// proof: the Quote, which stands in the head's file at Path.
type Verification struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	Path    string  `json:"path,omitempty"`
	Quote   string  `json:"quote,omitempty"`
}

// ReadHead returns the masked lines of a file at the head, or nil.
type ReadHead func(path string) []string

// NeedsVerification reports whether the verifier looks at the finding. No
// model may clear a check's finding or a trigger, so it looks at neither.
func (f *Finding) NeedsVerification() bool {
	return f.Tier == 0 && f.Trigger == "" && f.Severity.Serious()
}

// Settle believes as much of a verifier's answer as code can confirm. A
// refutation stands only on a quote of real code; a comment is no proof.
func Settle(v Verification, read ReadHead) *Verification {
	outcome, known := parse(Outcomes, string(v.Outcome))
	reason := Clip(strings.TrimSpace(v.Reason), MaxMessage)
	switch {
	case !known:
		return &Verification{Outcome: Unverifiable, Reason: "The verifier gave no known outcome."}
	case outcome != Refuted:
		return &Verification{Outcome: outcome, Reason: reason}
	case v.Quote == Clip(v.Quote, MaxQuote) && quotesCode(v.Path, read(v.Path), v.Quote):
		return &Verification{Outcome: Refuted, Reason: reason, Path: v.Path, Quote: v.Quote}
	}
	return &Verification{Outcome: Unverifiable, Reason: Clip("The verifier disagreed, but quoted no code that proves it: "+reason, MaxMessage)}
}

// quotesCode reports whether the quote stands in the file and holds a fair
// piece of something other than comments.
func quotesCode(name string, lines []string, quote string) bool {
	spans := findQuote(lines, quote)
	if len(spans) == 0 {
		return false
	}
	code := withoutComments(name, lines)
	quoted := significant(strings.Split(quote, "\n"))
	return slices.ContainsFunc(spans, func(s span) bool {
		proof := 0
		for _, line := range significant(code[s.start-1 : s.end]) {
			if i := slices.IndexFunc(quoted, func(q numbered) bool {
				return strings.Contains(line.text, q.text) || strings.HasPrefix(q.text, line.text)
			}); i >= 0 {
				proof += min(len(line.text), len(quoted[i].text))
			}
		}
		return proof >= minFragment
	})
}

// blockComments pairs each opener with its closer. Docstrings count.
var blockComments = map[string]string{"/*": "*/", "<!--": "-->", `"""`: `"""`, "'''": "'''", "=begin": "=end"}

// withoutComments blanks whatever might be a comment in a common language. It
// errs toward blanking: that can only keep a finding, never clear one.
func withoutComments(name string, lines []string) []string {
	code := make([]string, len(lines))
	if slices.Contains([]string{".md", ".markdown", ".rst", ".txt", ".adoc"}, strings.ToLower(path.Ext(name))) {
		return code
	}
	closer := ""
	for i, line := range lines {
		code[i], closer = stripLine(line, closer)
	}
	return code
}

// stripLine returns the code of a line that starts inside a comment awaiting
// closer, if that is set, and the closer that the next line awaits.
func stripLine(line, closer string) (code, awaited string) {
	var kept strings.Builder
	for line != "" {
		if closer != "" {
			var closed bool
			if _, line, closed = strings.Cut(line, closer); !closed {
				break
			}
			closer = ""
			continue
		}
		if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "-- ") {
			break
		}
		if opener := blockOpener(line); opener != "" {
			line, closer = line[len(opener):], blockComments[opener]
			continue
		}
		kept.WriteByte(line[0])
		line = line[1:]
	}
	return kept.String(), closer
}

func blockOpener(text string) string {
	if !strings.ContainsRune(`/<"'=`, rune(text[0])) {
		return ""
	}
	for opener := range blockComments {
		if strings.HasPrefix(text, opener) {
			return opener
		}
	}
	return ""
}
