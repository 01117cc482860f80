package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/store"
)

const cacheBytes = 1 << 30

func openLaptop() (*desk.Laptop, *store.Store, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, nil, err
	}
	cache, err := store.Open(filepath.Join(dir, "assay", "store"), cacheBytes)
	if err != nil {
		return nil, nil, err
	}
	return desk.NewLaptop(filepath.Join(dir, "assay", "reviews"), cache, localOptions), cache, nil
}

// place is the flags that say whose reviews a command is about: kubectl's, and --local.
type place struct {
	rules      *clientcmd.ClientConfigLoadingRules
	overrides  clientcmd.ConfigOverrides
	local, all bool
}

// clusterFlags adds those of kubectl's flags that people use.
func clusterFlags(command *cobra.Command) *place {
	p, set := &place{rules: clientcmd.NewDefaultClientConfigLoadingRules()}, command.Flags()
	set.StringVarP(&p.overrides.Context.Namespace, "namespace", "n", "", "the `NAMESPACE` of the runs")
	set.StringVar(&p.rules.ExplicitPath, "kubeconfig", "", "the kubeconfig `FILE`")
	set.StringVar(&p.overrides.CurrentContext, "context", "", "the kubeconfig's `CONTEXT`")
	set.StringVar(&p.overrides.AuthInfo.Impersonate, "as", "", "the `USER` to act as")
	set.StringArrayVar(&p.overrides.AuthInfo.ImpersonateGroups, "as-group", nil, "a `GROUP` to act as; may be repeated")
	return p
}

func placeFlags(command *cobra.Command) *place {
	p := clusterFlags(command)
	command.Flags().BoolVar(&p.local, "local", false, "use this machine's reviews (default: if there is no kubeconfig)")
	return p
}

func (p *place) allFlag(command *cobra.Command) {
	command.Flags().BoolVarP(&p.all, "all-namespaces", "A", false, "span all namespaces")
}

var errNoCluster = errors.New("no cluster is configured; set KUBECONFIG or --kubeconfig")

func (p *place) config() (config *rest.Config, namespace string, err error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(p.rules, &p.overrides)
	if config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, "", errNoCluster
	} else if err != nil {
		return nil, "", err
	}
	namespace, _, err = loader.Namespace()
	return config, namespace, err
}

func (p *place) cluster() (*desk.Cluster, error) {
	config, namespace, err := p.config()
	if err != nil {
		return nil, err
	}
	return desk.NewCluster(config, namespace, p.all)
}

// open returns the desk that has the run of that name, if one is named.
func (p *place) open(name string) (desk.Desk, error) {
	if !p.local && name != lastReview && !strings.HasPrefix(name, desk.LocalPrefix) {
		if cluster, err := p.cluster(); !errors.Is(err, errNoCluster) || p.overrides.Context.Namespace != "" {
			return cluster, err
		}
	}
	laptop, _, err := openLaptop()
	return laptop, err
}

// lastReview names this machine's newest review.
const lastReview = "last"

// action is what a command does with one run. args are those after its name.
type action func(command *cobra.Command, d desk.Desk, name string, args []string) error

// onRun makes a command whose first argument is a run.
func onRun(use, summary string, args cobra.PositionalArgs, act action) *cobra.Command {
	command := &cobra.Command{Use: use, Short: summary, Args: args}
	p := placeFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		d, name, err := p.find(command.Context(), args[0])
		if err == nil {
			err = act(command, d, name, args[1:])
		}
		return failed(err)
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return p.complete(command.Context(), args, strings.Contains(use, "ID")), cobra.ShellCompDirectiveNoFileComp
	}
	return command
}

func (p *place) find(ctx context.Context, name string) (desk.Desk, string, error) {
	d, err := p.open(name)
	if err != nil || name != lastReview {
		return d, name, err
	}
	runs, err := d.List(ctx, nil)
	if len(runs) == 0 {
		return nil, "", cmp.Or(err, errors.New("no review is kept on this machine; run `assay review`"))
	}
	return d, runs[0].Name, nil
}

// complete offers runs, and then their findings. An error offers nothing.
func (p *place) complete(ctx context.Context, args []string, takesFindings bool) (offers []string) {
	d, name, err := p.find(ctx, append(args, "")[0])
	if err == nil && len(args) == 0 {
		runs, _ := d.List(ctx, nil)
		for i := range runs {
			offers = append(offers, runs[i].Name+"\t"+cell(runs[i].Repository+" "+runs[i].Subject))
		}
	} else if err == nil && takesFindings {
		if r, err := d.Get(ctx, name, false); err == nil {
			for _, f := range r.Report.All() {
				offers = append(offers, f.ID+"\t"+cell(f.Title))
			}
		}
	}
	return offers
}
