package secrets

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/planted"
)

// formats hold a value under a name, as each kind of file does.
var formats = map[string]string{
	".env":                   "%s=%s\r\n",
	"Dockerfile":             "ENV %s=%s \\\n  A=b\n",
	"Makefile":               "%s ?= %s\n",
	"README.md":              "Set `%s=%s`, then run it.\n",
	"app.min.js":             `var a={%s:"%s",b:1};`,
	"application.properties": "%s = %s",
	"config.json":            `{"%s": "%s"}`,
	"config.php":             "<?php return ['%s' => '%s'];\n",
	"config.toml":            "%s = '%s'\n",
	"deploy.ps1":             "$env:%s = \"%s\"\r\n",
	"deploy.sh":              "run --%s=%s && exit\n",
	"main.go":                "const %s = `%s`\n",
	"main.py":                "connect(%s=\"%s\")\n",
	"main.tf":                "  %s = \"%s\"\n",
	"notes.ipynb":            `{"source": ["%s = \"%s\"\n"]}`,
	"pod.yaml":               "env:\n- name: %s\n  value: %s\n",
	"settings.xml":           "<%s>%s</%[1]s>\n",
	"values.yaml":            "%s: %s # rotate\n",
	"web.config":             `<add key="%s" value="%s"/>`,
}

func TestPlantedSecretsAreFoundInEveryKindOfFile(t *testing.T) {
	g := NewWithT(t)
	for path, format := range formats {
		total, missed := 0, []string{}
		for seed := range uint64(3) {
			for _, secret := range planted.Secrets(seed) {
				name, value := "api_key", secret.Value
				if secret.Kind == "password" {
					name = "db_password"
				} else if strings.HasSuffix(secret.Kind, "private-key") {
					value = strings.ReplaceAll(secret.Line, "\n", `\n`)
				}
				total++
				if masked := new(Scanner).Mask(path, fmt.Sprintf(format, name, value)); strings.Contains(masked, secret.Value) {
					missed = append(missed, secret.Kind)
				}
			}
		}
		t.Logf("%s: missed %d of %d %v", path, len(missed), total, missed)
		g.Expect(len(missed)*20).To(BeNumerically("<", total), path)
	}
}
