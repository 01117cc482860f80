package profile

import (
	"cmp"
	"fmt"
	"slices"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

const (
	defaultOutputTokens = 8192
	// instructionTokens is the room in a window for all but the diff and its
	// context: the prompt, the tools, the intent and the conventions.
	instructionTokens = 2500
	minSliceTokens    = 256
)

// defaultIsolated look from two sides. With one prompt, the reply cache would
// give both the same answer, and every finding would seem corroborated.
var defaultIsolated = []v1alpha1.Reviewer{
	{Name: "logic", Focus: "Look hardest at whether the code does what it means to: edge cases, errors, state and callers."},
	{Name: "risk", Focus: "Look hardest at what it does under attack, load and failure: input, access, concurrency and data loss."},
}

func assignRoles(settings *review.Settings, spec *v1alpha1.ReviewProfileSpec) (err error) {
	settings.Reviewer = limits(&spec.Models[0])
	settings.Verifier, settings.Deep = settings.Reviewer, spec.Reviewers.Depth == "Deep"
	if spec.Verifier != nil {
		if settings.Verifier, err = modelNamed(spec, spec.Verifier.Model); err != nil {
			return fmt.Errorf("spec.verifier.model: %w", err)
		}
	}
	// A run may ask for Isolated mode, so its reviewers must be sound in either.
	isolated, err := isolatedReviewers(spec)
	if err != nil {
		return err
	}
	readers := []review.Reviewer{{Model: settings.Reviewer}}
	if spec.Reviewers.Mode == "Isolated" {
		settings.Isolated, readers = isolated, isolated
	}
	for _, reader := range readers {
		if window := reader.Model.ContextTokens; window > 0 {
			room := window - reader.Model.MaxOutputTokens - instructionTokens - review.EstimateTokens(len(spec.Instructions)+len(reader.Focus))
			if room < minSliceTokens {
				return fmt.Errorf("spec.models: the contextTokens of %s, %d, leave no room for a diff; lower maxOutputTokens or shorten the instructions", reader.Model.Name, window)
			}
			settings.SliceTokens = min(settings.SliceTokens, room)
		}
	}
	return nil
}

func isolatedReviewers(spec *v1alpha1.ReviewProfileSpec) ([]review.Reviewer, error) {
	var reviewers []review.Reviewer
	for i, r := range firstSet(spec.Reviewers.Isolated, defaultIsolated) {
		model, err := modelNamed(spec, cmp.Or(r.Model, spec.Models[0].Name))
		if err != nil {
			return nil, fmt.Errorf("spec.reviewers.isolated[%d].model: %w", i, err)
		}
		if slices.ContainsFunc(reviewers, func(o review.Reviewer) bool { return o.Model == model && o.Focus == r.Focus }) {
			return nil, fmt.Errorf("spec.reviewers.isolated[%d]: it would only repeat another reviewer; give it another model or focus", i)
		}
		reviewers = append(reviewers, review.Reviewer{Name: r.Name, Model: model, Focus: r.Focus})
	}
	return reviewers, nil
}

func modelNamed(spec *v1alpha1.ReviewProfileSpec, name string) (review.Model, error) {
	i := slices.IndexFunc(spec.Models, func(m v1alpha1.Model) bool { return m.Name == name })
	if i < 0 {
		return review.Model{}, fmt.Errorf("no entry in models is named %q", name)
	}
	return limits(&spec.Models[i]), nil
}

func limits(m *v1alpha1.Model) review.Model {
	usual := defaultOutputTokens
	if m.ContextTokens > 0 {
		usual = min(usual, int(m.ContextTokens)/4)
	}
	return review.Model{Name: m.Name, ContextTokens: int(m.ContextTokens), MaxOutputTokens: cmp.Or(int(m.MaxOutputTokens), usual)}
}
