// Package profile turns a ReviewProfile into what the engine needs, for both drivers.
package profile

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"
	"strconv"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

const (
	defaultOutputTokens = 8192
	// instructionTokens is the room in a window for all but the diff and its
	// context: the prompt, the tools, the intent and the conventions.
	instructionTokens = 2500
	minSliceTokens    = 256
)

// Resolve returns the settings that tasks see, and the endpoints, without their
// keys, that only the gateway sees. The spec must have the defaults of its CRD.
func Resolve(spec *v1alpha1.ReviewProfileSpec) (review.Settings, []model.Endpoint, error) {
	settings := review.Settings{
		Instructions:     spec.Instructions,
		Budget:           spec.Budget.TokensPerRun,
		Parallelism:      int(spec.Slices.Parallelism),
		SliceTokens:      int(spec.Slices.MaxTokens),
		RefineSlices:     spec.Slices.Refine,
		ToolSteps:        int(*spec.Evidence.ToolSteps),
		RequiredEvidence: spec.Evidence.Required,
		Gates: review.Gates{
			SpendUntrusted: *spec.Gates.Spend.UntrustedAuthors,
			SpendAbove:     spec.Gates.Spend.AboveTokens,
			Publish:        spec.Gates.Publish,
			Verdict:        review.Action(spec.Gates.Verdict),
		},
	}
	if spec.Advisories != nil {
		settings.Advisories = review.Advisories(*spec.Advisories)
	}
	if len(spec.Models) == 0 {
		return settings, nil, nil
	}
	endpoints := make([]model.Endpoint, len(spec.Models))
	for i := range spec.Models {
		var err error
		if endpoints[i], err = endpoint(&spec.Models[i]); err != nil {
			return review.Settings{}, nil, fmt.Errorf("spec.models[%d].%w", i, err)
		}
	}
	return settings, endpoints, assignRoles(&settings, spec)
}

func assignRoles(settings *review.Settings, spec *v1alpha1.ReviewProfileSpec) error {
	settings.Reviewer = limits(&spec.Models[0])
	settings.Verifier = settings.Reviewer
	if spec.Verifier != nil {
		i := slices.IndexFunc(spec.Models, func(m v1alpha1.Model) bool { return m.Name == spec.Verifier.Model })
		if i < 0 {
			return fmt.Errorf("spec.verifier.model: no entry in models is named %q", spec.Verifier.Model)
		}
		settings.Verifier = limits(&spec.Models[i])
	}
	if window := settings.Reviewer.ContextTokens; window > 0 {
		room := window - settings.Reviewer.MaxOutputTokens - instructionTokens - review.EstimateTokens(len(spec.Instructions))
		if room < minSliceTokens {
			return fmt.Errorf("spec.models[0].contextTokens: %d leaves no room for a diff; lower maxOutputTokens or shorten the instructions", window)
		}
		settings.SliceTokens = min(settings.SliceTokens, room)
	}
	return nil
}

func limits(m *v1alpha1.Model) review.Model {
	usual := defaultOutputTokens
	if m.ContextTokens > 0 {
		usual = min(usual, int(m.ContextTokens)/4)
	}
	return review.Model{Name: m.Name, ContextTokens: int(m.ContextTokens), MaxOutputTokens: cmp.Or(int(m.MaxOutputTokens), usual)}
}

func endpoint(m *v1alpha1.Model) (model.Endpoint, error) {
	e := model.Endpoint{
		Name: m.Name, Model: m.Model, Provider: model.Provider(m.Provider), URL: m.URL, CABundle: m.CABundle,
		ReasoningEffort: m.ReasoningEffort, Concurrency: int(m.Concurrency), Fallback: m.Fallback,
	}
	if m.CABundle != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(m.CABundle)) {
		return e, fmt.Errorf("caBundle: it holds no PEM certificate")
	}
	if m.Temperature != "" {
		temperature, err := strconv.ParseFloat(m.Temperature, 64)
		if err != nil {
			return e, fmt.Errorf("temperature: %w", err)
		}
		e.Temperature = &temperature
	}
	return e, nil
}
