package checks

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestDenyAndRequirePatterns(t *testing.T) {
	const teamRules = `
deny:
- {name: a, pattern: 'panic$', paths: ["!*_test.go"]}
- {name: b, pattern: unsafe, action: NeedHuman}
- {name: c, pattern: TODO, action: Advise}
require:
- {name: d, pattern: '^# Licence$', paths: ["*.py"]}
`
	for _, c := range []struct {
		file oneFile
		want string
	}{
		{oneFile{path: "a.go", head: "panic\r\nunsafe\r\nTODO\r\n"}, "blocks:1 human:2 advises:3"},
		{oneFile{path: "a.go", base: "panic\n", head: "panic\nmore\n"}, ""},
		{oneFile{path: "a_test.go", head: "panic"}, ""},
		{oneFile{path: "a.pb.go", head: "panic", skipped: true}, ""},
		{oneFile{path: "a.py", head: "#!python\r\n# Licence\r\n"}, ""},
		{oneFile{path: "a.py", head: "x"}, "blocks:0"},
		{oneFile{path: "a.py", base: "# Licence\n", head: "x"}, "blocks:0"},
		{oneFile{path: "a.py", base: "x", head: "y"}, ""},
		{oneFile{path: "__init__.py"}, ""},
		{oneFile{path: ".assay.yaml", head: teamRules}, ""},
		{oneFile{path: ".assay.yaml", head: "rigor: PoC\nExclude: []\n"}, "blocks:2"},
		{oneFile{path: ".assay.yaml", base: "rigor: x\n", head: "rigor: PoC\n"}, ""},
	} {
		c.file.rules = teamRules
		NewWithT(t).Expect(c.file.outcome(t, "rules")).To(Equal(c.want), "%s: %q", c.file.path, c.file.head)
	}
}
