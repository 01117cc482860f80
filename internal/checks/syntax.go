package checks

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"assay.dev/assay/internal/review"
)

// maxNesting keeps recursive parsers from overflowing the stack, which no code can recover from.
const maxNesting = 10_000

var (
	// fixturePath holds files that may be broken on purpose.
	fixturePath = regexp.MustCompile(`(?i)(^|/)([^/]*(fixtures?|test[-_]?data|test[-_]?cases|test[-_]?files|snapshots?)_*|golden|corpus|test/resources)/|[._-](fixture|golden)\.[^/]+$`)
	// samplePath holds files that no tool may ever parse as they are.
	samplePath = regexp.MustCompile(`(?i)(^|/)(_*(\w+[-_.])?(tests?|testing|testsuite|specs?|e2e|mocks?)_*|docs?|snippets?|[^/]*templates?|skeleton|scaffolds?|stubs?|vendor|third[-_]party)/|[._-](te?mpl(ate)?|tpl|j2|jinja2?|in|example|sample)\.[^/]+$|\{\{`)
	// testProgram is run by a test runner, wherever it stands.
	testProgram = regexp.MustCompile(`_test\.go$|\.(test|spec)\.[cm]?[jt]sx?$`)
	// templateTag is a tag of Go templates, Jinja, Mustache, ERB or their kin, or a name that a build fills in.
	templateTag = regexp.MustCompile(`(?m)(^|[^$])\{\{[-~]?\s*([#/>!$]|\.?[A-Za-z_][\w.]*\s*(\}\}|[-|("$]|\s[\w."$(]|$)|\.\s*\}\})|\{%|\{#.*#\}|<%|<\?php|@[A-Za-z_][\w.-]*@|%[A-Z_]{3,}%`)
	// neverTemplate is read as it is, although its strings may hold templates.
	neverTemplate = regexp.MustCompile(`(^|/)(values([.-][^/]*)?\.ya?ml|Chart\.yaml|package\.json|\.github/workflows/[^/]+)$`)
)

// syntaxError is the first thing that a parser could not read.
type syntaxError struct {
	line    int
	message string
	// dialect is true if the text may be right in a dialect that the parser does not speak.
	dialect bool
}

// checkSyntax blocks a file that no longer parses, where the parser is sure.
func checkSyntax(ctx context.Context, change *Change) (result, error) {
	var r result
	for i := range change.Files {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		f := &change.Files[i]
		// A lock file is skipped, but a bad merge often breaks one.
		skipped := f.Skipped && (!strings.Contains(path.Base(f.Path), "lock") || change.Rules.Excluded(f.Path))
		if skipped || !f.hasHeadText() || fixturePath.MatchString(f.Path) {
			continue
		}
		if finding := syntaxFinding(f); finding != nil {
			r.findings = append(r.findings, *finding)
		}
	}
	return r, nil
}

func syntaxFinding(f *File) *review.Finding {
	language := languageOf(f.Path, f.RawHead)
	if language == nil {
		return suspectedSyntax(f)
	}
	problem := language.read(f.Path, f.RawHead)
	if problem == nil {
		return nil
	}
	sure := !problem.dialect && !language.templated(f, problem) && (!samplePath.MatchString(f.Path) || testProgram.MatchString(f.Path))
	before := languageOf(f.basePath(), f.RawBase)
	existed := before != nil && f.RawBase != ""
	if existed && before.read(f.basePath(), f.RawBase) != nil || !existed && !sure {
		return nil
	}
	finding := &review.Finding{
		Anchor: f.At(review.Head, max(problem.line, 1), 0), Category: review.Correctness, Rule: strings.ToLower(language.name),
		Severity: review.Critical, Blocking: true, Title: "The file is not valid " + language.name,
	}
	advice := "Fix it. If the file is meant to be so, move it to a testdata or fixtures directory, or exclude it in .assay.yaml."
	if !sure {
		finding.Severity, finding.Blocking, finding.Title = review.Suggestion, false, "The file no longer parses as "+language.name
		advice = "That is fine if it is a template, a sample or another dialect."
	}
	// A parser quotes pieces of a line, and a piece of a secret is not recognised as one.
	if strings.Contains(finding.Quote, review.MaskPrefix) {
		problem.message = "this line cannot be read"
	}
	finding.Body = fmt.Sprintf("The parser says: %s.\n\n%s", strings.TrimSuffix(problem.message, "."), advice)
	return finding
}

// suspectedSyntax only advises: tree-sitter's grammars lag their languages and know no macros.
func suspectedSyntax(f *File) *review.Finding {
	// In a new file of C or C++, an error nearly always means a macro.
	if len(f.SyntaxErrors) == 0 || f.Change == review.Added && cFamily.MatchString(f.Path) {
		return nil
	}
	return &review.Finding{
		Anchor: f.At(review.Head, f.SyntaxErrors[0], 0), Severity: review.Suggestion, Category: review.Correctness, Rule: "suspected",
		Title: "This line may have a syntax error",
		Body:  "An approximate parser could not read it. The language's own compiler has the last word.",
	}
}

var cFamily = regexp.MustCompile(`\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx)$`)

func (l *language) read(name, text string) *syntaxError {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if nesting(text) > maxNesting {
		return &syntaxError{message: "brackets are nested too deeply to be checked", dialect: true}
	}
	return l.parse(name, strings.ReplaceAll(text, "\r\n", "\n"))
}

func (l *language) templated(f *File, problem *syntaxError) bool {
	switch {
	case neverTemplate.MatchString(f.Path):
		return false
	case l.lenient:
		return templateTag.MatchString(f.RawHead)
	}
	frontMatter := strings.HasPrefix(f.RawHead, "---")
	return frontMatter || templateTag.MatchString(lineAt(f.RawHead, problem.line))
}

func nesting(text string) (deepest int) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// lineAt returns a line, counting from 1, or nothing if there is none.
func lineAt(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// lineOfOffset returns the number of the line that holds a byte.
func lineOfOffset(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}
