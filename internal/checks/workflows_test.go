package checks

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/planted"
)

func TestActionlintJudgesTheLinesThatAChangeAdds(t *testing.T) {
	const (
		github    = ".github/workflows/ci.yml"
		steps     = "on: issues\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
		typo      = "    - run: echo ${{ github.shaa }}"
		injection = "echo ${{ github.event.issue.title }}"
		gitea     = "+    - run: echo ${{ gitea.sha }}\n+    - uses: https://git.example.com/a/b@v1"
	)
	for name, c := range map[string]struct{ path, diff, want string }{
		"a mistake advises":             {github, steps + "+" + typo, "advises:6"},
		"on Gitea":                      {".gitea/workflows/ci.yaml", steps + "+" + typo, "advises:6"},
		"on Forgejo":                    {".forgejo/workflows/ci.yml", steps + "+" + typo, "advises:6"},
		"an injection needs a person":   {github, steps + "+    - run: " + injection, "human:6"},
		"an injection in an old script": {github, steps + "    - run: |\n        make\n\n+        " + injection, "human:9"},
		"Gitea's dialect on GitHub":     {github, steps + gitea, "advises:6 advises:7"},

		"Gitea's dialect on Gitea":   {".gitea/workflows/ci.yml", steps + gitea, ""},
		"an old mistake":             {github, steps + typo + "\n+    - run: make", ""},
		"an old mistake in a script": {github, steps + "    - run: |\n+        make\n        " + injection, ""},
		"a team's own runner":        {github, "on: push\njobs:\n  a:\n+    runs-on: [self-hosted, big-gpu]\n    steps: [{run: make}]", ""},
		"a local action":             {github, steps + "+    - uses: ./.github/actions/a", ""},
		"what shellcheck would say":  {github, steps + "+    - run: rm -r $FOLDER/*", ""},
		"broken YAML":                {github, steps + "+    - a: b: c", ""},
		"a file that is no workflow": {".github/workflows/data/a.yml", "+a: b", ""},
	} {
		NewWithT(t).Expect(outcome(t, "actionlint", changeOf(t, "", patched(c.path, c.diff)))).To(Equal(c.want), name)
	}
}

func TestActionlintNeitherQuotesASecretNorMindsAMask(t *testing.T) {
	g := NewWithT(t)
	token := planted.Secrets(1)[0].Value
	head := fmt.Sprintf("on: push\nenv:\n  A: %s\n  B: ${{ github.%[1]s }}\njobs: {a: {runs-on: a, steps: [{run: make}]}}", token)
	change := oneFile{path: ".github/workflows/a.yml", head: head}.change(t)
	change.Settings.Actionlint = true
	findings, _ := runSource(t, "actionlint", change)
	g.Expect(findings).To(ConsistOf(HaveField("StartLine", 4)))
	g.Expect(strings.ToLower(fmt.Sprint(findings))).NotTo(ContainSubstring(strings.ToLower(token)))
}
