// Package operator joins the manager's parts, for its command and for tests alike.
package operator

import (
	"context"
	"errors"
	"net/http"

	ctrl "sigs.k8s.io/controller-runtime"

	"assay.dev/assay/internal/controller"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/series"
	"assay.dev/assay/internal/tekton"
	"assay.dev/assay/internal/trigger"
	"assay.dev/assay/internal/workerapi"
)

// Handlers are what a manager serves.
type Handlers struct{ Workers, Webhooks http.Handler }

// Setup adds the reconcilers to a manager. It fills in the options' Ledger, Series, Vault and Gateway.
func Setup(ctx context.Context, mgr ctrl.Manager, options controller.Options, policy credential.Policy) (Handlers, error) {
	c, reader := mgr.GetClient(), mgr.GetAPIReader()
	options.Ledger, options.Series, options.Vault = ledger.New(c, reader, options.Clock), series.NewStore(c, reader), credential.NewVault(reader, policy)
	models := gateway.New(options.Store)
	options.Gateway = models
	if err := errors.Join(controller.Setup(ctx, mgr, options), tekton.Setup(mgr, options.Clock)); err != nil {
		return Handlers{}, err
	}
	triggers, err := trigger.Setup(mgr, trigger.Options{Series: options.Series, Vault: options.Vault, Ledger: options.Ledger, Gateway: models, Clock: options.Clock})
	return Handlers{Webhooks: triggers.Handler(), Workers: workerapi.Handler(workerapi.API{
		Client: c, Reader: reader, Ledger: options.Ledger, Store: options.Store, Gateway: models, Vault: options.Vault,
		Tracer: options.Tracer, URL: options.Worker.ManagerURL, CA: options.Worker.ManagerCA,
	})}, err
}
