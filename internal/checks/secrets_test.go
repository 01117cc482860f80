package checks

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/planted"
)

func TestWhatAnAddedSecretDoes(t *testing.T) {
	line, value := map[string]string{}, map[string]string{}
	for _, s := range planted.Secrets(7) {
		line[s.Kind], value[s.Kind] = s.Line+"\n", s.Value
	}
	token, guess, key := line["github-token"], line["api-key"], line["rsa-private-key"]
	excused := token[:len(token)-1] + " // gitleaks:allow\n"
	sealed := "kind: SealedSecret\nspec:\n  encryptedData:\n    token: AgB" + value["azure-storage-key"] + "\n"
	hashes := `"js-tokens": "sha512-` + value["azure-storage-key"] + "\"\n"
	for name, c := range map[string]struct {
		file oneFile
		want string
	}{
		"a token blocks":                  {oneFile{path: "a.go", head: "\n" + token}, "blocks:2"},
		"in a skipped file too":           {oneFile{path: "vendor/a.go", head: token, skipped: true}, "blocks:1"},
		"in a fixture too":                {oneFile{path: "testdata/a", head: token}, "blocks:1"},
		"a private key blocks":            {oneFile{path: "deploy/a.pem", head: key}, "blocks:2"},
		"a test's key needs a person":     {oneFile{path: "testdata/a.pem", head: key}, "human:2"},
		"guesses advise once":             {oneFile{path: "a.go", head: guess + line["password"]}, "advises:1"},
		"a test's password":               {oneFile{path: "a_test.go", head: line["password"]}, ""},
		"an old secret, moved":            {oneFile{path: "a.go", base: token, head: "\t" + token}, ""},
		"a removed secret":                {oneFile{path: "a.go", base: token, head: "x"}, ""},
		"a replaced secret":               {oneFile{path: "a.go", base: planted.Secrets(8)[0].Line, head: token}, "blocks:1"},
		"a new secret that is excused":    {oneFile{path: "a.go", head: excused}, "human:1"},
		"a new excuse for an old secret":  {oneFile{path: "a.go", base: token, head: excused}, "human:1"},
		"an old excuse":                   {oneFile{path: "a.go", base: excused, head: "\t" + excused}, ""},
		"an allowed path":                 {oneFile{path: "a.go", head: token, rules: "secrets: {allow: {paths: [a.go]}}"}, ""},
		"an allowed value":                {oneFile{path: "a.go", head: token, rules: "secrets: {allow: {values: [^ghp_]}}"}, ""},
		"the team's own pattern":          {oneFile{path: "a.go", head: "acme-1234", rules: `secrets: {patterns: [{name: a, pattern: 'acme-\d+'}]}`}, "blocks:1"},
		"beside ciphertext":               {oneFile{path: "a.yaml", head: sealed + token}, "blocks:5"},
		"beside a lock file's hashes":     {oneFile{path: "package-lock.json", head: hashes + guess + token}, "blocks:3"},
		"beside a documented example key": {oneFile{path: "a.md", head: "AKIA" + "IOSFODNN7EXAMPLE\n" + token}, "blocks:2"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(c.file.outcome(t, "secrets")).To(Equal(c.want))
			findings, _ := runSource(t, "secrets", c.file.change(t))
			for _, secret := range value {
				g.Expect(fmt.Sprint(findings)).NotTo(ContainSubstring(secret))
			}
		})
	}
}
