package checks

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

var (
	allowComment = regexp.MustCompile(`(?i)\b(assay|gitleaks|betterleaks):allow\b|pragma: allowlist secret|trufflehog:ignore`)
	// lockFile and sealedFile are full of values that look random and are no secret.
	lockFile   = regexp.MustCompile(`(\.lock(file)?|[.-]lock\.(json|ya?ml|hcl)|\.sum|shrinkwrap\.json)$`)
	sealedFile = regexp.MustCompile(`(?m)^\s*"?(kind"?: *"?SealedSecret|sops"?:)`)
	testPath   = regexp.MustCompile(`(?i)(^|[/_.-])(tests?|testing|specs?|e2e|examples?|samples?)[/_.-]`)
)

const allowAdvice = "If it is no secret, add it to secrets.allow in .assay.yaml on the base branch."

// checkSecrets reports the secrets that a change adds. Those that were there before are only masked.
func checkSecrets(_ context.Context, change *Change) (result, error) {
	var r result
	for i := range change.Files {
		if f := &change.Files[i]; len(f.HeadSecrets) > 0 {
			r.findings = append(r.findings, secretFindings(f)...)
		}
	}
	return r, nil
}

func secretFindings(f *File) []review.Finding {
	known, excused := map[string]bool{}, map[string]bool{}
	for _, m := range f.BaseSecrets {
		known[m.Digest] = known[m.Digest] || !m.Allowed
		excused[m.Digest] = excused[m.Digest] || hasAllowComment(f.Base, m)
	}
	added := f.addedLines()
	var findings []review.Finding
	var guesses []secrets.Match
	for _, m := range f.HeadSecrets {
		// Without hunks, a value that the base lacks is still known to be new.
		if m.Allowed || len(f.Hunks) > 0 && !touches(added, m.StartLine, m.EndLine) {
			continue
		}
		switch {
		case hasAllowComment(f.Head, m) && !excused[m.Digest]:
			findings = append(findings, secretFinding(f, m, review.Warning, "A new comment excuses a secret",
				"A change cannot excuse itself, so a person must confirm that the value is no secret. "+allowAdvice))
		case known[m.Digest]:
		case m.Provider:
			findings = append(findings, issuedSecret(f, m))
		case m.Rule == secrets.Password && testPath.MatchString(f.Path): // tests sign in with made-up ones
		default:
			guesses = append(guesses, m)
		}
	}
	if len(guesses) > 0 && !lockFile.MatchString(f.Path) && !sealedFile.MatchString(f.RawHead) {
		findings = append(findings, possibleSecret(f, guesses))
	}
	return findings
}

func issuedSecret(f *File, m secrets.Match) review.Finding {
	// Tests of TLS and signing need real keys, which guard nothing.
	if m.Rule == secrets.PrivateKey && (fixturePath.MatchString(f.Path) || testPath.MatchString(f.Path)) {
		return secretFinding(f, m, review.Warning, "A private key is added to tests",
			"A person must confirm that the key was made for the tests and guards nothing. "+allowAdvice)
	}
	finding := secretFinding(f, m, review.Critical, "A secret is added",
		"Revoke it: it stays in the branch's history even once the line is gone. Then read the new one from the environment or a secret store. "+allowAdvice)
	finding.Blocking = true
	return finding
}

// possibleSecret is one finding for a file, since tests and samples have such values by the dozen.
func possibleSecret(f *File, guesses []secrets.Match) review.Finding {
	body := "The value looks like a credential. If it is one, revoke it and read the new one from the environment or a secret store. "
	if len(guesses) > 1 {
		body += fmt.Sprintf("The file adds %s of the kind. ", review.Count(len(guesses)-1, "more value"))
	}
	return secretFinding(f, guesses[0], review.Suggestion, "This may be a secret", body+allowAdvice)
}

func secretFinding(f *File, m secrets.Match, severity review.Severity, title, body string) review.Finding {
	return review.Finding{
		Anchor: f.At(review.Head, m.StartLine, m.EndLine), Severity: severity, Category: review.Security,
		Rule: m.Rule, Title: fmt.Sprintf("%s (%s)", title, m.Rule), Body: body,
	}
}

// hasAllowComment looks only at the end of the line, so that a minified file is not read once for each secret.
func hasAllowComment(version review.Version, m secrets.Match) bool {
	if m.StartLine > len(version.Lines) {
		return false
	}
	line := version.Lines[m.StartLine-1]
	return allowComment.MatchString(line[max(0, len(line)-200):])
}

// touches reports whether any of the sorted lines lies in a range.
func touches(lines []int, start, end int) bool {
	i, _ := slices.BinarySearch(lines, start)
	return i < len(lines) && lines[i] <= end
}
