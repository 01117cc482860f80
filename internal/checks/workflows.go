package checks

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	_ "time/tzdata" // actionlint checks a schedule's time zone, and the image has no zone files

	"github.com/rhysd/actionlint"

	"assay.dev/assay/internal/checks/permissions"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/review"
)

// maxWorkflowFindings bounds actionlint's findings.
const maxWorkflowFindings = 50

var (
	// Only the forge knows a team's own runners, and the syntax check reports broken YAML.
	notMistakes = []string{`^label ".*" is unknown`, `^could not parse as YAML`}
	// giteaDialect is what Gitea and Forgejo accept and GitHub does not.
	giteaDialect = []string{
		`^undefined variable "(gitea|forge|forgejo)"`, `^(specifying action|reusable workflow call) "https?://`,
		`is too old to run on GitHub Actions`, `^unknown permission scope`, `^unexpected key "enable-`,
	}
	opensBlock = regexp.MustCompile(`:\s+[|>][-+\d]*\s*(#.*)?$`)
)

// checkWorkflows reports what actionlint says of the lines that a change adds.
func checkWorkflows(_ context.Context, change *Change) (result, error) {
	var findings []review.Finding
	for i := range change.Files {
		f := &change.Files[i]
		if !change.Settings.Actionlint || f.Skipped || !f.hasHeadText() || !permissions.IsWorkflow(f.Path) {
			continue
		}
		problems, err := lintWorkflow(f)
		if err != nil {
			return result{findings: findings}, fmt.Errorf("%s: %w", f.Path, err)
		}
		added := f.addedLines()
		for _, problem := range problems {
			if line := lineOfProblem(f.Head.Lines, problem); touches(added, line, line) {
				findings = append(findings, workflowFinding(f.At(review.Head, line, line), problem))
			}
		}
	}
	return result{findings: bound(findings, maxWorkflowFindings, oneKind)}, nil
}

func lintWorkflow(f *File) ([]*actionlint.Error, error) {
	options := &actionlint.LinterOptions{IgnorePatterns: notMistakes}
	if !strings.HasPrefix(f.Path, ".github/") {
		options.IgnorePatterns = slices.Concat(notMistakes, giteaDialect)
	}
	linter, err := actionlint.NewLinter(io.Discard, options)
	if err != nil {
		return nil, err
	}
	// Messages quote pieces of the text, so it is the masked one; a mask's brackets would read as a list.
	text := secrets.MaskPattern.ReplaceAllString(strings.Join(f.Head.Lines, "\n"), "masked")
	// Under this name, actionlint looks at nothing on the disk.
	return linter.Lint("<stdin>", []byte(text), nil)
}

// lineOfProblem looks into a script of several lines, whose problems actionlint all puts on its first.
func lineOfProblem(lines []string, problem *actionlint.Error) int {
	pieces := strings.SplitN(strings.ToLower(problem.Message), `"`, 3)
	if len(pieces) < 3 || problem.Line < 1 || problem.Line > len(lines) || !opensBlock.MatchString(lines[problem.Line-1]) {
		return problem.Line
	}
	depth := code.Indent(strings.Replace(lines[problem.Line-1], "- ", "  ", 1))
	for i, line := range lines[problem.Line:] {
		if strings.TrimSpace(line) != "" && code.Indent(line) <= depth {
			break
		}
		if strings.Contains(strings.ToLower(line), pieces[1]) && (problem.Kind != "expression" || strings.Contains(line, "${{")) {
			return problem.Line + 1 + i
		}
	}
	return problem.Line
}

// workflowFinding mostly advises, since actionlint lags what the forges accept.
func workflowFinding(anchor review.Anchor, problem *actionlint.Error) review.Finding {
	title, _, _ := strings.Cut(problem.Message, ". ")
	finding := review.Finding{
		Anchor: anchor, Severity: review.Suggestion, Category: review.Correctness,
		Rule: problem.Kind, Title: title, Body: "actionlint says: " + problem.Message,
	}
	if strings.Contains(problem.Message, "potentially untrusted") {
		finding.Severity, finding.Category = review.Warning, review.Security
	}
	return finding
}
