package report_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"assay.dev/assay/internal/report"
)

func toHTML(t testing.TB, markdown string) string {
	t.Helper()
	var out strings.Builder
	NewWithT(t).Expect(goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &out)).To(Succeed())
	return out.String()
}

var (
	code    = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	markup  = regexp.MustCompile(`<(a |img|!--|table|blockquote|em>|del>|h1|h5|h6)`)
	command = regexp.MustCompile(`(^|[\r\n])/`)
)

func FuzzMarkdownIsInert(f *testing.F) {
	for _, seed := range []string{
		"/merge", "ok\n/merge\n", "ok\r/merge", "```\n/merge\n```", "```\nunclosed\n/merge", "- /merge", "cc @name, @org/team.", "`a`@name", "\\`@name`",
		"![x](https://example.com/x.png)", "[x](//example.com)", "[x]: /y\n\n[x]", "www.example.com", "<https://example.com>", "a@example.com", "[[page|/x.png]]",
		"<img src=x>", "<!-- marker -->", "</details>", "&#64;name", "fixes #1", "# Merge ready", "a\n===", "a|b\n-|-", "a\n:-", "> quote", "``a`b``", "`` ` ``@x",
		"~~~\n```\n~~~\n<b>", "```suggestion\nx\n```", "- a\n```\n<b>\n```", "    <b>", "\\", "1. 2. x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		markdown := render(t, "markdown", saying(text), report.Display{})
		page := toHTML(t, markdown)
		g.Expect(command.FindString(markdown)).To(BeEmpty(), markdown)
		g.Expect(markup.FindString(page)).To(BeEmpty(), markdown)
		g.Expect(page).NotTo(ContainSubstring(`class="language-suggestion"`), markdown)
		g.Expect(html.UnescapeString(code.ReplaceAllString(page, " "))).NotTo(MatchRegexp(`@|#\d|://|\[\[`), markdown)
		g.Expect(strings.Count(page, "<h2>")).To(Equal(1), markdown)
		g.Expect(page).To(ContainSubstring("<h3>Evidence</h3>"), "nothing is left open")
	})
}

func TestCodeInABodyStillReadsAsCode(t *testing.T) {
	state := saying("x")
	state.Records["review-1"].Result.Findings[0].Body = "Use `a[i] < *b` or ``x`y``, not List<T>:\n```go\nif a < b {\n\t@c\n}\n```\n1. first\n2. second"
	NewWithT(t).Expect(toHTML(t, render(t, "markdown", state, report.Display{}))).To(ContainSubstring(
		"<p>Use <code>a[i] &lt; *b</code> or <code>x`y</code>, not List&lt;T&gt;:</p>\n" +
			"<pre><code class=\"language-go\">if a &lt; b {\n\t@c\n}\n</code></pre>\n<ol>\n<li>first</li>\n<li>second</li>\n</ol>"))
}

func TestAReplacementIsExactOrAbsent(t *testing.T) {
	for replacement, want := range map[string]string{
		"\t@name <b> *x*  ":  "\n```\n\t@name <b> *x*  \n```\n",
		"a\r\n/b\r\n":        "\n ```\n a\r\n /b\r\n \n ```\n",
		"a\n````\n`````x\nb": "\n``````\na\n````\n`````x\nb\n``````\n",
		"":                   "delete these lines",
		"a\r/merge":          "left out, because it holds control characters",
	} {
		state := saying("x")
		state.Records["review-1"].Result.Findings[0].Replacement = &replacement
		NewWithT(t).Expect(render(t, "markdown", state, report.Display{})).To(ContainSubstring(want))
	}
}
