package slicing

import (
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// A file's risk is a sum of these and of the logarithm of its changed lines. Each
// of the first two outweighs all that follow it.
const (
	decisiveFindingRisk = 200
	findingRisk         = 100
	sourceRisk          = 30
	configurationRisk   = 15
	sensitivePathRisk   = 20
	// callerRisk counts for each changed file that calls it, up to maxCallers.
	callerRisk = 2
	maxCallers = 5
)

var (
	sensitivePath = regexp.MustCompile(`auth(?:[^o]|oriz|oris|$)|login|session|passw|secret|crypt|permission|rbac|payment|billing|migrat|workflows/`)
	prose         = []string{".md", ".mdx", ".rst", ".txt", ".adoc"}
)

// risks holds what is known of each path from outside its document.
type risks struct{ findings, callers map[string]int }

func newRisks(links related.Links, findings []review.Finding) risks {
	r := risks{map[string]int{}, map[string]int{}}
	for i := range findings {
		risk := findingRisk
		if findings[i].Decisive() {
			risk = decisiveFindingRisk
		}
		r.findings[findings[i].Path] = max(r.findings[findings[i].Path], risk)
	}
	for _, callees := range links {
		for _, callee := range callees {
			r.callers[callee]++
		}
	}
	return r
}

func (r risks) of(document *review.Document) int {
	var changed uint
	for _, hunk := range document.Hunks {
		for _, line := range hunk.Lines {
			if line.Added() || line.Removed() {
				changed++
			}
		}
	}
	return r.findings[document.Path] + pathRisk(document.Path) + callerRisk*min(r.callers[document.Path], maxCallers) + bits.Len(changed)
}

func pathRisk(file string) int {
	lower := strings.ToLower(file)
	if _, test := code.Subject(file); test || slices.Contains(prose, path.Ext(lower)) {
		return 0
	}
	risk := configurationRisk
	if code.FamilyOf(file) != "" {
		risk = sourceRisk
	}
	if sensitivePath.MatchString(lower) {
		risk += sensitivePathRisk
	}
	return risk
}
