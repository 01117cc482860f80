// Package profile turns a ReviewProfile into what the engine needs, for both drivers.
package profile

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"strconv"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/reviewer"
)

// Resolve returns the settings that tasks see, and the endpoints, without their
// keys, that only the gateway sees. The spec must have the defaults of its CRD.
func Resolve(spec *v1alpha1.ReviewProfileSpec) (review.Settings, []model.Endpoint, error) {
	settings := review.Settings{
		Revision:         revision(spec),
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
	if err := assignLanes(&settings, spec); err != nil || len(spec.Models) == 0 {
		return settings, nil, err
	}
	endpoints := make([]model.Endpoint, len(spec.Models))
	for i := range spec.Models {
		var err error
		if endpoints[i], err = endpoint(&spec.Models[i]); err != nil {
			return review.Settings{}, nil, fmt.Errorf("spec.models[%d].%w", i, err)
		}
	}
	err := assignRoles(&settings, spec)
	return settings, endpoints, err
}

// revision covers what shapes a model's answer, and leaves out what only limits or routes it.
func revision(spec *v1alpha1.ReviewProfileSpec) string {
	parts := []string{reviewer.Revision(), spec.Instructions, fmt.Sprintf("%v %v %d", spec.Reviewers, spec.Verifier, *spec.Evidence.ToolSteps)}
	for i := range spec.Models {
		m := &spec.Models[i]
		parts = append(parts, m.Name, m.Provider, m.Model, m.URL, m.Temperature, m.ReasoningEffort)
	}
	for _, server := range spec.Lanes.Knowledge {
		parts = append(append(parts, server.URL), server.Tools...)
	}
	return review.Digest(parts...)
}

func endpoint(m *v1alpha1.Model) (model.Endpoint, error) {
	e := model.Endpoint{
		Name: m.Name, Model: m.Model, Provider: model.Provider(m.Provider), URL: m.URL, CABundle: m.CABundle,
		ReasoningEffort: m.ReasoningEffort, Concurrency: int(m.Concurrency), Fallback: m.Fallback,
	}
	if m.CABundle != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(m.CABundle)) {
		return e, fmt.Errorf("caBundle: it holds no PEM certificate")
	}
	if p := m.Price; p != nil {
		// The schema allows only numbers.
		e.Price.Input, _ = strconv.ParseFloat(p.Input, 64)
		e.Price.CachedInput, _ = strconv.ParseFloat(cmp.Or(p.CachedInput, p.Input), 64)
		e.Price.Output, _ = strconv.ParseFloat(p.Output, 64)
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
