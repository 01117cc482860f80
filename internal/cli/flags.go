package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/web"
)

// runFlags are the fields of a run that `assay review` and `assay run` share.
type runFlags struct {
	spec   v1alpha1.ReviewRunSpec
	author string
	rigor  choice[review.Rigor]
	mode   choice[string]
}

func (f *runFlags) register(set *pflag.FlagSet) {
	f.rigor = choice[review.Rigor]{among: review.Rigors, name: func(r review.Rigor) string { return string(r) }}
	f.mode = choice[string]{among: []string{"Single", "Isolated"}, name: func(mode string) string { return mode }}
	set.Var(&f.rigor, "rigor", "the `RIGOR` of the report: "+f.rigor.names()+" (default: the rules')")
	set.Var(&f.mode, "mode", "the reviewers' `MODE`: "+f.mode.names()+" (default: the profile's)")
	set.StringArrayVar(&f.spec.Specs, "spec", nil, "a `GLOB` of specifications to hold the change against; may be repeated")
	set.StringVar(&f.author, "author", "", "a `FILE` with the author's context, rejected approaches and findings, as in a run's spec.author")
}

func (f *runFlags) runSpec() (spec v1alpha1.ReviewRunSpec, err error) {
	spec = f.spec
	spec.Rigor, spec.Mode = string(f.rigor.value), f.mode.value
	if spec.Author, err = readAuthor(f.author); err != nil {
		return spec, fmt.Errorf("--author: %w", err)
	}
	return spec, nil
}

// formatFlag adds -o, for a report.
func formatFlag(set *pflag.FlagSet) *choice[report.Format] {
	formats := append(slices.Clone(report.Formats), web.Format)
	format := &choice[report.Format]{among: formats, name: func(f report.Format) string { return f.Name }, value: formats[0]}
	set.VarP(format, "output", "o", "the report's `FORMAT`: "+format.names())
	return format
}

// jsonFlag adds -o, for a table, and returns whether JSON was asked for.
func jsonFlag(set *pflag.FlagSet) func() bool {
	format := &choice[string]{among: []string{"text", "json"}, name: func(name string) string { return name }, value: "text"}
	set.VarP(format, "output", "o", "the `FORMAT`: "+format.names())
	return func() bool { return format.value == "json" }
}

// localOptions settles all that can be wrong with a request, before any work starts.
func localOptions(request desk.Request) (options local.Options, err error) {
	spec, err := (*setup)(&request.Setup).spec()
	if err != nil {
		return options, err
	}
	spec = profile.ForRun(spec, &request.Spec)
	options = local.Options{
		Dir: request.Dir, Change: profile.Change(&request.Spec), Knowledge: profile.Knowledge(spec),
		Timeout: spec.Timeout.Duration, TaskTimeout: spec.Jobs.Timeout.Duration,
	}
	if options.Settings, options.Endpoints, err = profile.Resolve(spec); err != nil {
		return options, fmt.Errorf("%s: %w", request.Setup.Profile, err)
	}
	for i := range options.Endpoints {
		if options.Endpoints[i].APIKey, err = apiKey(&spec.Models[i]); err != nil {
			return options, err
		}
	}
	for i := range options.Knowledge {
		if options.Knowledge[i].Token, err = knowledgeToken(&spec.Lanes.Knowledge[i]); err != nil {
			return options, err
		}
	}
	return options, nil
}

// refuseEmpty catches a script's unset variable, which would quietly pick a
// default: for --model-url, that sends the code to the provider.
func refuseEmpty(set *pflag.FlagSet) (err error) {
	set.Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" && flag.Name != "reason" {
			err = fmt.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

// choice is a flag that names one of a list, in any letter case.
type choice[T any] struct {
	among []T
	name  func(T) string
	value T
}

func (c *choice[T]) String() string { return c.name(c.value) }

func (c *choice[T]) Type() string { return "string" }

func (c *choice[T]) Set(name string) error {
	for _, value := range c.among {
		if strings.EqualFold(c.name(value), name) {
			c.value = value
			return nil
		}
	}
	return errors.New("must be " + c.names())
}

func (c *choice[T]) names() string {
	names := make([]string, len(c.among))
	for i, value := range c.among {
		names[i] = c.name(value)
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
