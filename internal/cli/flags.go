package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

type reviewFlags struct {
	set                      *pflag.FlagSet
	base, head               string
	model, modelURL, profile string
	budget                   int64
	noCache                  bool
	author, publish          string
	specs                    []string
	mode                     choice[string]
	rigor                    choice[review.Rigor]
	format                   choice[report.Format]
}

func (f *reviewFlags) register(command *cobra.Command) {
	f.rigor = choice[review.Rigor]{among: review.Rigors, name: func(r review.Rigor) string { return string(r) }}
	f.format = choice[report.Format]{among: report.Formats, name: func(f report.Format) string { return f.Name }, value: report.Formats[0]}
	f.set = command.Flags()
	f.set.SortFlags = false
	f.set.StringVar(&f.base, "base", "", "the `REF` that the change is to be merged into (required)")
	f.set.StringVar(&f.head, "head", "", "the `REF` to review (default: the working tree)")
	f.set.StringVar(&f.model, "model", "", "the `MODEL` that reviews: openai/NAME or anthropic/NAME")
	f.set.StringVar(&f.modelURL, "model-url", "", "the base `URL` of the model's API (default: the provider's own)")
	f.set.Int64Var(&f.budget, "budget", 0, "the most `TOKENS` to spend (default: the profile's)")
	f.set.StringVar(&f.profile, "profile", "", "a `FILE` that holds a ReviewProfile; other flags override it")
	f.set.Var(&f.rigor, "rigor", "the `RIGOR` of the report: "+f.rigor.names()+" (default: the rules')")
	f.mode = choice[string]{among: []string{"Single", "Isolated"}, name: func(mode string) string { return mode }}
	f.set.Var(&f.mode, "mode", "the reviewers' `MODE`: "+f.mode.names()+" (default: the profile's)")
	f.set.StringArrayVar(&f.specs, "spec", nil, "a `GLOB` of specifications to hold the change against; may be repeated")
	f.set.StringVar(&f.author, "author", "", "a `FILE` with the author's context, rejected approaches and findings, as in a run's spec.author")
	f.set.StringVar(&f.publish, "publish", "", "review the pull request at this `URL`, and publish there with "+forgeTokenVariable)
	f.set.VarP(&f.format, "output", "o", "the report's `FORMAT`: "+f.format.names())
	f.set.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
}

// options settles all that can be wrong with a command line, before any work starts.
func (f *reviewFlags) options(args []string) (local.Options, error) {
	if f.publish != "" && (f.base != "" || f.head != "") {
		return local.Options{}, errors.New("--publish takes the base and the head from the pull request; leave out --base and --head")
	}
	if f.base == "" && f.publish == "" {
		return local.Options{}, errors.New("--base is required: name the branch that the change is to be merged into, as in --base main")
	}
	if err := f.refuseEmpty(); err != nil {
		return local.Options{}, err
	}
	spec, err := f.spec()
	if err != nil {
		return local.Options{}, err
	}
	run := &v1alpha1.ReviewRunSpec{Base: f.base, Head: f.head, Rigor: string(f.rigor.value), Mode: f.mode.value, Specs: f.specs}
	if run.Author, err = readAuthor(f.author); err != nil {
		return local.Options{}, fmt.Errorf("--author: %w", err)
	}
	spec = profile.ForRun(spec, run)
	options := local.Options{
		Dir: ".", Change: profile.Change(run),
		Timeout: spec.Timeout.Duration, TaskTimeout: spec.Jobs.Timeout.Duration,
	}
	if len(args) > 0 {
		options.Dir = args[0]
	}
	if options.Settings, options.Endpoints, err = profile.Resolve(spec); err != nil {
		return local.Options{}, fmt.Errorf("%s: %w", f.profile, err)
	}
	for i := range options.Endpoints {
		if options.Endpoints[i].APIKey, err = apiKey(&spec.Models[i]); err != nil {
			return local.Options{}, err
		}
	}
	options.Knowledge = profile.Knowledge(spec)
	for i, server := range spec.Lanes.Knowledge {
		if options.Knowledge[i].Token, err = knowledgeToken(&server); err != nil {
			return local.Options{}, err
		}
	}
	return options, nil
}

// refuseEmpty catches a script's unset variable, which would quietly pick a
// default: for --model-url, that sends the code to the provider.
func (f *reviewFlags) refuseEmpty() (err error) {
	f.set.Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" {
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
