// Package trigger follows what happens on a repository's forge: it starts and cancels
// runs, carries out commands from comments, and prunes.
//
// A webhook or a poll only says where to look. The forge is then asked how things
// stand, so deliveries may come late, twice, out of order or never.
package trigger

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/ledger"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

// +kubebuilder:rbac:groups=assay.dev,resources=reviewruns,verbs=create;delete
// +kubebuilder:rbac:groups=assay.dev,resources=reviewrepositories,verbs=create;update

const (
	concurrentSeries = 8
	pendingLooks     = 1024
	// passTimeout bounds the time for which a slow forge or model holds a reconciler.
	passTimeout = 2 * time.Minute
	maxPause    = 5 * time.Minute
)

// Options is what triggers need beside the cluster.
type Options struct {
	Series  *series.Store
	Vault   *credential.Vault
	Ledger  *ledger.Ledger
	Gateway *gateway.Gateway
	Clock   clock.PassiveClock
}

// Triggers reconciles series. A key with neither a number nor a branch stands for a poll of the repository.
type Triggers struct {
	Options
	client client.Client
	reader client.Reader
	looks  chan event.TypedGenericEvent[series.Key]
	// polled holds, by repository, what the last two polls showed; pushes holds, by series, the head that is being debounced.
	polled, pushes sync.Map
}

// Setup adds the reconciler to a manager, and returns it to serve webhooks.
func Setup(mgr ctrl.Manager, options Options) (*Triggers, error) {
	t := &Triggers{Options: options, client: mgr.GetClient(), reader: mgr.GetAPIReader(), looks: make(chan event.TypedGenericEvent[series.Key], pendingLooks)}
	repositories := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []series.Key {
		return []series.Key{{Namespace: o.GetNamespace(), Repository: o.GetName()}}
	})
	runs := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []series.Key {
		key, _ := series.Of(o.(*v1alpha1.ReviewRun))
		return []series.Key{key}
	})
	looks := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, key series.Key) []series.Key { return []series.Key{key} })
	return t, builder.TypedControllerManagedBy[series.Key](mgr).Named("trigger").
		Watches(&v1alpha1.ReviewRepository{}, repositories, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.ReviewRun{}, runs, builder.WithPredicates(cameToRest)).
		WatchesRawSource(source.TypedChannel(t.looks, looks)).
		WithOptions(controller.TypedOptions[series.Key]{
			MaxConcurrentReconciles: concurrentSeries,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[series.Key](time.Second, maxPause),
		}).
		Complete(t)
}

// cameToRest passes a run of a series that has just finished or reached a gate, since
// commands may be waiting for that, and one that was deleted before it finished.
var cameToRest = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	DeleteFunc: func(e event.DeleteEvent) bool {
		run := e.Object.(*v1alpha1.ReviewRun)
		_, inSeries := series.Of(run)
		return inSeries && !run.Finished()
	},
	UpdateFunc: func(e event.UpdateEvent) bool {
		was, is := e.ObjectOld.(*v1alpha1.ReviewRun), e.ObjectNew.(*v1alpha1.ReviewRun)
		_, inSeries := series.Of(is)
		return inSeries && (is.Finished() && !was.Finished() || is.Status.Gate != "" && is.Status.Gate != was.Status.Gate)
	},
}

func (t *Triggers) look(ctx context.Context, key series.Key) {
	select {
	case t.looks <- event.TypedGenericEvent[series.Key]{Object: key}:
	case <-ctx.Done():
	}
}

// Reconcile looks at one series, or polls one repository.
func (t *Triggers) Reconcile(ctx context.Context, key series.Key) (reconcile.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	v := &visit{Triggers: t, key: key, repository: &v1alpha1.ReviewRepository{}}
	err := t.client.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Repository}, v.repository)
	if err != nil || v.repository.Spec.Forge == "" {
		t.polled.Delete(key)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if key.Number == 0 && key.Branch == "" {
		err = v.poll(ctx)
		pause := max(pollInterval(&v.repository.Spec), forge.RetryAfter(err))
		if err != nil {
			pause = max(min(pause, defaultPoll), forge.RetryAfter(err))
		}
		return reconcile.Result{RequeueAfter: pause}, v.reportPoll(ctx, err)
	}
	err = v.follow(ctx)
	if _, known := errors.AsType[*review.Failure](err); known && !forge.Temporary(err) {
		// Asking again at once would not help. The next poll does.
		t.polled.Delete(series.Key{Namespace: key.Namespace, Repository: key.Repository})
		log.FromContext(ctx).Error(err, "Following a series", "series", key)
		return reconcile.Result{}, nil
	}
	if pause := forge.RetryAfter(err); pause > 0 {
		return reconcile.Result{RequeueAfter: pause}, nil
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: v.requeue}, nil
}

// visit is one reconciliation.
type visit struct {
	*Triggers
	key        series.Key
	repository *v1alpha1.ReviewRepository
	host       forge.Forge
	state      *series.Series
	// runs are those of the series or, in a poll, of the repository.
	runs    []*v1alpha1.ReviewRun
	requeue time.Duration
}

func (v *visit) observe(ctx context.Context) (err error) {
	if v.host, err = v.Vault.In(v.key.Namespace).Forge(ctx, &v.repository.Spec); err != nil {
		return err
	}
	var list v1alpha1.ReviewRunList
	if err := v.client.List(ctx, &list, client.InNamespace(v.key.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	whole := v.key.Number == 0 && v.key.Branch == ""
	for i := range list.Items {
		if key, inSeries := series.Of(&list.Items[i]); inSeries && (key == v.key || whole && key.Repository == v.key.Repository) {
			v.runs = append(v.runs, &list.Items[i])
		}
	}
	return nil
}

func (v *visit) update(ctx context.Context, change func(*series.Series)) error {
	state, err := v.Series.Update(ctx, v.repository, v.key, change)
	if err == nil {
		v.state = state
	}
	return err
}

// currentRun is nil if the series has none, or it was deleted.
func (v *visit) currentRun() *v1alpha1.ReviewRun {
	for _, run := range v.runs {
		if run.UID == v.state.Current.UID {
			return run
		}
	}
	return nil
}
