package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/cli/manifest"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/local"
)

// maxProfileBytes leaves room for a whole rendered chart around the profile.
const maxProfileBytes = 16 << 20

// setup is the flags that choose a profile and a model.
type setup desk.Setup

func (f *setup) register(set *pflag.FlagSet) {
	set.StringVar(&f.Model, "model", "", "the `MODEL` that reviews: openai/NAME or anthropic/NAME")
	set.StringVar(&f.ModelURL, "model-url", "", "the base `URL` of the model's API (default: the provider's own)")
	set.Func("budget", "the most `TOKENS` to spend (default: the profile's)", func(text string) error {
		tokens, err := strconv.ParseInt(text, 10, 64)
		f.Budget = &tokens
		return err
	})
	set.StringVar(&f.Profile, "profile", "", "a `FILE` that holds a ReviewProfile; other flags override it")
}

// spec lays the flags over the profile, one at a time, so that the profile's
// schema bounds them too and an error names the flag at fault.
func (f *setup) spec() (*v1alpha1.ReviewProfileSpec, error) {
	document, err := f.readProfile()
	if err != nil {
		return nil, fmt.Errorf("--profile: %w", err)
	}
	spec, err := document.Complete()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Profile, err)
	}
	for _, override := range []struct {
		flag  string
		given bool
		apply func(spec manifest.Object) error
	}{{"model", f.Model != "", f.overrideModel}, {"model-url", f.ModelURL != "", f.overrideURL}, {"budget", f.Budget != nil, f.overrideBudget}} {
		if !override.given {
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

func (f *setup) readProfile() (manifest.Profile, error) {
	if f.Profile == "" {
		return manifest.Profile{}, nil
	}
	data, err := readWhole(f.Profile, maxProfileBytes)
	if err != nil {
		return nil, err
	}
	document, err := manifest.Find(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Profile, err)
	}
	return document, nil
}

// overrideModel changes the model that reviews. What the profile says of that
// entry still holds, unless it was said of another provider.
func (f *setup) overrideModel(spec manifest.Object) error {
	prefix, name, _ := strings.Cut(f.Model, "/")
	provider, known := findProvider(prefix)
	if !known || name == "" {
		return fmt.Errorf("%q must be openai/NAME or anthropic/NAME; for any OpenAI-compatible server, use openai/NAME with --model-url", f.Model)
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
	if entry["url"] == nil || f.ModelURL != "" {
		entry["secretRef"] = manifest.Object{"name": keyIfSet}
	}
	return nil
}

func (f *setup) overrideURL(spec manifest.Object) error {
	entry := reviewerOf(spec)
	if entry == nil {
		return errors.New("there is no model to reach; name one with --model openai/NAME or --model anthropic/NAME")
	}
	entry["url"] = f.ModelURL
	return nil
}

func (f *setup) overrideBudget(spec manifest.Object) error {
	spec["budget"].(manifest.Object)["tokensPerRun"] = *f.Budget
	return nil
}

func reviewerOf(spec manifest.Object) manifest.Object {
	if models, _ := spec["models"].([]any); len(models) > 0 {
		return models[0].(manifest.Object)
	}
	return nil
}

// modelOptions is localOptions for a command that cannot do without a model. lack words its absence.
func modelOptions(model desk.Setup, lack string) (local.Options, error) {
	options, err := localOptions(desk.Request{Setup: model})
	if err == nil && !options.Settings.HasModel() {
		err = fmt.Errorf("%s; name one with --model or --profile", lack)
	}
	return options, err
}
