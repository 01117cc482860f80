package lockfile

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// samples want each package as "ecosystem name version line".
var samples = []struct{ path, text, want string }{
	{
		"go.mod", "module a\nrequire (\n\texample.com/b v1.2.3\n\texample.com/c v1.0.0\n\texample.com/d v1.0.0\n)\n" +
			"replace example.com/c => example.com/fork v1.1.0\nreplace example.com/d => ../d\n",
		"Go example.com/b 1.2.3 3, Go example.com/fork 1.1.0 7",
	},
	{"web/package-lock.json", `{"packages": {
		"": {"name": "mine", "version": "1.0.0", "dependencies": {"@s/a": "^2.0.0"}},
		"node_modules/@s/a": {
			"version": "2.0.0"},
		"node_modules/x/node_modules/alias": {"name": "b", "version": "3.0.0"},
		"node_modules/linked": {"resolved": "packages/linked", "link": true},
		"node_modules/forked": {"version": "1.0.0", "resolved": "git+ssh://git@example.com/a.git"}}}`, "npm @s/a 2.0.0 4, npm b 3.0.0 5"},
	{"npm-shrinkwrap.json", `{"dependencies": {"a": {"version": "1.0.0", "dependencies": {
		"c": {"version": "npm:b@2.0.0"}, "d": {"version": "file:../d"}}}}}`, "npm a 1.0.0 1, npm b 2.0.0 2"},
	{
		"yarn.lock", "# v1\n\n\"@s/a@^1.0.0\", \"@s/a@^1.1.0\":\n  version \"1.2.0\"\n  dependencies:\n    version \"^9\"\n\n" +
			"\"c@npm:b@^2\":\n  version \"2.0.0\"\n\n\"d@file:../d\":\n  version \"1.0.0\"\n",
		"npm @s/a 1.2.0 4, npm b 2.0.0 9",
	},
	{"yarn.lock", "__metadata:\n  version: 8\n\n\"a@npm:^1.0.0\":\n  version: 1.2.0\n\n\"mine@workspace:.\":\n  version: 0.0.0-use.local\n", "npm a 1.2.0 5"},
	{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  '@s/a@1.0.0': {}\n  b@file:../b: {}\n", "npm @s/a 1.0.0 3"},
	{"pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n  /a@1.0.0(b@2.0.0): {}\n", "npm a 1.0.0 3"},
	{"pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /@s/a/1.0.0: {}\n", "npm @s/a 1.0.0 3"},
	{
		"Cargo.lock", "[[package]]\nname = \"a\"\nversion = \"1.0.0\"\nsource = \"registry+https://github.com/rust-lang/crates.io-index\"\n" +
			"[[package]]\nname = \"mine\"\nversion = \"1.0.0\"\n",
		"crates.io a 1.0.0 3",
	},
	{"poetry.lock", "[[package]]\nname = \"A_b\"\nversion = \"1.0\"\n[[package]]\nname = \"c\"\nversion = \"1\"\nsource = {type = \"git\"}\n", "PyPI a-b 1.0 3"},
	{
		"uv.lock", "[[package]]\nname = \"a\"\nversion = \"1.0\"\nsource = {registry = \"https://example.com\"}\n" +
			"[[package]]\nname = \"mine\"\nversion = \"1\"\nsource = {editable = \".\"}\n",
		"PyPI a 1.0 3",
	},
	{"Pipfile.lock", `{"_meta": {"a": 1}, "default": {"a": {"version": "==1.0"}, "b": {"git": "c"}}}`, "PyPI a 1.0 1"},
	{
		"requirements/dev.txt", "# a==9\nA[b] == 1.0 ; python_version == '3' \\\n  --hash=sha256:0\nc>=1\nd==1.*\n-e e==1\nf ; os_name == 'nt'\n",
		"PyPI a 1.0 2",
	},
	{"Gemfile.lock", "PATH\n  specs:\n    mine (1.0)\n\nGEM\n  specs:\n    a (1.2.3-x86_64-linux)\n      b (~> 2.0)\n    b (2.0)\n", "RubyGems a 1.2.3 7, RubyGems b 2.0 9"},
	{"composer.lock", `{"packages": [{"name": "a/b", "version": "dev-main"}],
		"packages-dev": [{"name": "a/c", "version": "v1.0.0"}]}`, "Packagist a/c 1.0.0 2"},
	{"gradle.lockfile", "# a\norg.a:b:1.0.Final=runtimeClasspath\nempty=\n", "Maven org.a:b 1.0.Final 2"},
	{"packages.lock.json", `{"dependencies": {"net8.0": {"A.B": {"resolved": "1.0.0"}, "Mine": {"type": "Project"}}}}`, "NuGet A.B 1.0.0 1"},
	{"yarn.lock", "\n", ""},
	{"package.json", `{"dependencies": {"a": "1.0.0"}}`, ""},
}

func TestPinnedPackagesAreReadAndLocated(t *testing.T) {
	for _, c := range samples {
		t.Run(c.path, func(t *testing.T) {
			g := NewWithT(t)
			for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
				packages, err := Parse(c.path, text)
				g.Expect(err).NotTo(HaveOccurred())
				var got []string
				for _, p := range packages {
					got = append(got, fmt.Sprint(p.Ecosystem, " ", p.Name, " ", p.Version, " ", Locate(strings.Split(c.text, "\n"), p)))
				}
				g.Expect(strings.Join(got, ", ")).To(Equal(c.want))
			}
		})
	}
}

func TestABrokenLockFileIsAnError(t *testing.T) {
	g := NewWithT(t)
	for _, path := range []string{
		"go.mod", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "Cargo.lock", "uv.lock",
		"Pipfile.lock", "Gemfile.lock", "composer.lock", "gradle.lockfile", "packages.lock.json",
	} {
		g.Expect(Parse(path, "{ not this")).Error().To(HaveOccurred(), path)
	}
	g.Expect(Parse("requirements.txt", "a==1\n<<<<<<< HEAD\n")).Error().To(MatchError(ContainSubstring("merge conflict")))
}

func FuzzParse(f *testing.F) {
	for i, c := range samples {
		f.Add(uint8(i), c.text)
	}
	f.Fuzz(func(t *testing.T, sample uint8, text string) {
		packages, _ := Parse(samples[int(sample)%len(samples)].path, text)
		lines := strings.Split(text, "\n")
		for _, p := range packages {
			// The API refuses a whole batch for one query without a name.
			if p.Name == "" || p.Version == "" || Locate(lines, p) > len(lines) {
				t.Fatalf("%+v cannot be looked up or located", p)
			}
		}
	})
}
