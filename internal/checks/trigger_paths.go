package checks

import (
	"path"
	"slices"
	"strings"

	"assay.dev/assay/internal/checks/permissions"
)

// isAuxiliary reports whether a file is a test, a fixture, a document, an example or someone
// else's code: what it says about permissions, money or keys is not what the product does.
func isAuxiliary(name string) bool {
	if permissions.IsWorkflow(name) {
		return false
	}
	folders, base := path.Split(name)
	if strings.Contains(folders, "src/main/") {
		folders, _, _ = strings.Cut(folders, "src/main/") // the rest is a package's name, such as com/example
	}
	if slices.ContainsFunc(strings.Split(strings.ToLower(folders), "/"), isAuxiliaryFolder) {
		return true
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, suffix := range []string{"_test", "_tests", "_spec", ".test", ".spec", "-spec", "-test", ".stories", "_mock", ".mock", "Test", "Tests", ".d", ".min"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	return strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "mock_") || slices.Contains([]string{"conftest", "test", "tests"}, stem)
}

func isAuxiliaryFolder(name string) bool {
	switch strings.Trim(name, "_") {
	case "test", "tests", "testing", "testdata", "test-data", "testutil", "testutils", "spec", "specs", "e2e", "fixture", "fixtures",
		"mocks", "snapshots", "doc", "docs", "docs_src", "documentation", "example", "examples", "samples", "benchmarks",
		"vendor", "node_modules", "third_party":
		return true
	}
	return strings.HasSuffix(name, ".tests") || strings.HasSuffix(name, "-tests") || strings.HasSuffix(name, "_tests")
}
