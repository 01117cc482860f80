package manifest

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnAuthorHasTheBoundsOfARun(t *testing.T) {
	g := NewWithT(t)
	for text, problem := range map[string]string{
		"context: [{path: a.go}]": "context[0].text",
		`context: [{text: ""}]`:   "context[0].text",
		"Rejected: [a loop]":      "did you mean rejected?",
		"findings: [{path: a.go, quote: q, severity: Grave, title: T, body: B}]": "findings[0].severity",
	} {
		_, err := Author([]byte(text))
		g.Expect(err).To(MatchError(ContainSubstring(problem)), text)
	}
	g.Expect(Author(nil)).To(BeZero())
	g.Expect(Author([]byte("\ufefffindings:\r\n- {path: a.go, quote: q, line: 3, severity: Warning, title: T, body: B}\r\n"))).
		To(HaveField("Findings", ConsistOf(HaveField("Line", int32(3)))))
}
