package profile

import "assay.dev/assay/internal/review"

// presets are the linters that a profile can add by name alone.
var presets = map[string]review.Program{
	"tflint": {
		Image: "ghcr.io/terraform-linters/tflint:v0.59.1", Command: []string{"tflint", "--recursive", "--format=checkstyle"},
		Paths: []string{"**/*.tf"}, Config: []string{"**/.tflint.hcl"}, Format: "Checkstyle", ExitCodes: []int{2},
	},
}
