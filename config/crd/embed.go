// Package crd embeds generated definitions, so that the command line takes its
// defaults and bounds from the same source as the API server.
package crd

import _ "embed"

// ReviewProfile is that kind's CustomResourceDefinition, in YAML.
//
//go:embed bases/assay.dev_reviewprofiles.yaml
var ReviewProfile []byte

// ReviewRun is that kind's CustomResourceDefinition, in YAML.
//
//go:embed bases/assay.dev_reviewruns.yaml
var ReviewRun []byte
