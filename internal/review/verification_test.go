package review_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func TestOnlyRealCodeRefutes(t *testing.T) {
	files := map[string]string{
		"a.go":      "// callers check the bounds\nif i == len(items) { // never past the end\n/*\nreturn guarded(items)\n*/\n}",
		"a.py":      "def f():\n    \"\"\"\n    items is never empty\n    \"\"\"\n    # assert items",
		"README.md": "The list is never empty.",
	}
	read := func(path string) []string { return strings.Split(files[path], "\n") }
	for name, tc := range map[string]struct {
		path, quote string
		want        review.Outcome
	}{
		"code":                  {"a.go", "if i == len(items) {", review.Refuted},
		"code with its comment": {"a.go", "if i == len(items) { // never past the end", review.Refuted},
		"invented code":         {"a.go", "if len(items) == 0 {", review.Unverifiable},
		"another file's code":   {"a.py", "if i == len(items) {", review.Unverifiable},
		"a comment":             {"a.go", "// callers check the bounds", review.Unverifiable},
		"a trailing comment":    {"a.go", "never past the end", review.Unverifiable},
		"a block comment":       {"a.go", "return guarded(items)", review.Unverifiable},
		"a docstring":           {"a.py", "items is never empty", review.Unverifiable},
		"a hash comment":        {"a.py", "assert items", review.Unverifiable},
		"prose":                 {"README.md", "The list is never empty.", review.Unverifiable},
		"a brace":               {"a.go", "}", review.Unverifiable},
		"nothing":               {"a.go", "", review.Unverifiable},
	} {
		t.Run(name, func(t *testing.T) {
			settled := review.Settle(review.Verification{Outcome: "refuted", Path: tc.path, Quote: tc.quote}, read)
			NewWithT(t).Expect(settled.Outcome).To(Equal(tc.want))
		})
	}
}

func FuzzSettle(f *testing.F) {
	f.Add("a /* b */ c\n'''d'''", "c")
	f.Fuzz(func(t *testing.T, file, quote string) {
		read := func(string) []string { return strings.Split(file, "\n") }
		settled := review.Settle(review.Verification{Outcome: review.Refuted, Quote: quote}, read)
		squeeze := func(s string) string { return strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), "") }
		if settled.Outcome == review.Refuted && !strings.Contains(strings.ReplaceAll(squeeze(file), "\uFFFD", ""), strings.ReplaceAll(squeeze(quote), "\uFFFD", "")) {
			t.Errorf("%q refuted, and is not in the file", quote)
		}
	})
}
