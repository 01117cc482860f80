package main

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/fakemodel"
)

func TestEvalScoresByLinesAndByAJudge(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne, {When: "is badly named", Reply: &fakemodel.Reply{Text: `{"same":false}`}}}})
	l.commit("cart/total.go", brokenCart)
	clones := t.TempDir()
	l.repo.Git("clone", "-q", "--bare", l.repo.Dir, filepath.Join(clones, "acme", "shop"))
	labels := l.file(`[{"githubPrUrl": "https://git.example.invalid/acme/shop/pull/1", "source_commit": "main", "target_commit": "feature", "comments": [
		{"note": "i is badly named", "path": "cart/total.go", "side": "right", "from_line": 3, "to_line": 4},
		{"note": "elsewhere", "path": "cart/total.go", "side": "right", "from_line": 7, "to_line": 7}]},
		{"githubPrUrl": "https://git.example.invalid/acme/absent/pull/2"}]`)
	l.Expect(l.say("eval", labels, "--repositories", clones, "--judge", "--model", "openai/fake", "--model-url", l.url)).To(And(
		ContainSubstring("1 of 2 pull requests"), MatchRegexp(`By lines +precision 1 of 1 .* recall 1 of 2`), MatchRegexp(`By the judge +precision 0 of 1`),
	))
}
