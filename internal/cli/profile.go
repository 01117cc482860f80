package cli

import (
	"errors"
	"fmt"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/cli/manifest"
)

// maxProfileBytes leaves room for a whole rendered chart around the profile.
const maxProfileBytes = 16 << 20

// spec lays the flags over the profile, one at a time, so that the profile's
// schema bounds them too and an error names the flag at fault.
func (f *reviewFlags) spec() (*v1alpha1.ReviewProfileSpec, error) {
	document, err := f.readProfile()
	if err != nil {
		return nil, fmt.Errorf("--profile: %w", err)
	}
	spec, err := document.Complete()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.profile, err)
	}
	for _, override := range []struct {
		flag  string
		apply func(spec manifest.Object) error
	}{{"model", f.overrideModel}, {"model-url", f.overrideURL}, {"budget", f.overrideBudget}} {
		if !f.set.Changed(override.flag) {
			continue
		}
		if err = override.apply(document["spec"].(manifest.Object)); err == nil {
			spec, err = document.Complete()
		}
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", override.flag, err)
		}
	}
	return spec, nil
}

func (f *reviewFlags) readProfile() (manifest.Profile, error) {
	if f.profile == "" {
		return manifest.Profile{}, nil
	}
	data, err := readUpTo(f.profile, maxProfileBytes+1)
	if err != nil {
		return nil, err
	}
	if len(data) > maxProfileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", f.profile, maxProfileBytes>>20)
	}
	document, err := manifest.Find(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.profile, err)
	}
	return document, nil
}

// overrideModel changes the model that reviews. What the profile says of that
// entry still holds, unless it was said of another provider.
func (f *reviewFlags) overrideModel(spec manifest.Object) error {
	prefix, name, _ := strings.Cut(f.model, "/")
	provider, known := findProvider(prefix)
	if !known || name == "" {
		return fmt.Errorf("%q must be openai/NAME or anthropic/NAME; for any OpenAI-compatible server, use openai/NAME with --model-url", f.model)
	}
	if reviewerOf(spec) == nil {
		spec["models"] = []any{manifest.Object{"name": "main"}}
	}
	entry := reviewerOf(spec)
	if entry["provider"] != string(provider.name) {
		entry = manifest.Object{"name": entry["name"], "fallback": entry["fallback"], "provider": string(provider.name)}
		spec["models"].([]any)[0] = entry
	}
	entry["model"] = name
	// A URL that only the profile names gets a key only if the profile says so.
	if entry["url"] == nil || f.modelURL != "" {
		entry["secretRef"] = manifest.Object{"name": keyIfSet}
	}
	return nil
}

func (f *reviewFlags) overrideURL(spec manifest.Object) error {
	entry := reviewerOf(spec)
	if entry == nil {
		return errors.New("there is no model to reach; name one with --model openai/NAME or --model anthropic/NAME")
	}
	entry["url"] = f.modelURL
	return nil
}

func (f *reviewFlags) overrideBudget(spec manifest.Object) error {
	spec["budget"].(manifest.Object)["tokensPerRun"] = f.budget
	return nil
}

func reviewerOf(spec manifest.Object) manifest.Object {
	if models, _ := spec["models"].([]any); len(models) > 0 {
		return models[0].(manifest.Object)
	}
	return nil
}
