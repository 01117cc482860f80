package profile

import (
	"assay.dev/assay/internal/review"
)

// presets are the linters that a profile can add by name alone, each in its makers' image.
var presets = map[string]review.Program{
	"tflint": {
		Image: "ghcr.io/terraform-linters/tflint:v0.62.1", Command: []string{"tflint", "--recursive", "--format=checkstyle"},
		Paths: []string{"**/*.tf"}, Config: []string{"**/.tflint.hcl"}, Format: "Checkstyle", ExitCodes: []int{2},
	},
	"hadolint": {
		Image: "ghcr.io/hadolint/hadolint:v2.14.0", Command: []string{"hadolint", "--format=sarif", "{files}"},
		Paths:  []string{"**/{Dockerfile,Containerfile}", "**/*.{Dockerfile,dockerfile}"},
		Config: []string{".hadolint.{yaml,yml}", ".config/hadolint.yaml"}, Format: "SARIF",
	},
	"buf": {
		Image: "docker.io/bufbuild/buf:1.66.0", Command: []string{"buf", "breaking", "--against", "{base}", "--error-format=json"},
		Paths: []string{"**/*.proto"}, Config: []string{"**/buf.yaml", "**/buf.work.yaml"}, Format: "Buf", ExitCodes: []int{100},
	},
	"shellcheck": {
		Image: "docker.io/koalaman/shellcheck:v0.11.0", Command: []string{"shellcheck", "--format=checkstyle", "{files}"},
		Paths: []string{"**/*.{sh,bash}"}, Config: []string{"**/{.,}shellcheckrc"}, Format: "Checkstyle",
	},
	"golangci-lint": {
		Image: "docker.io/golangci/golangci-lint:v2.12.2",
		Command: []string{
			"golangci-lint", "run", "--output.checkstyle.path=stdout", "--output.text.path=stderr", "--show-stats=false",
			"--path-mode=abs", "--max-issues-per-linter=0", "--max-same-issues=0", "./...",
		},
		Paths: []string{"**/*.go"}, Config: []string{"**/.golangci.{yml,yaml,toml,json}"}, Format: "Checkstyle",
	},
}
