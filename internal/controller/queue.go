package controller

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"assay.dev/assay/api/v1alpha1"
)

// queue gives a bounded number of places to runs with work to do, in turn among
// namespaces and oldest first within each.
// A run gives up its place while it waits at a gate or is suspended.
type queue struct {
	places int
	// perNamespace is 0 for no such limit.
	perNamespace int

	mu      sync.Mutex
	active  map[client.ObjectKey]bool
	waiting map[client.ObjectKey]time.Time
	wake    func(client.ObjectKey)
}

func newQueue(places int) *queue {
	return &queue{places: places, active: map[client.ObjectKey]bool{}, waiting: map[client.ObjectKey]time.Time{}}
}

// source wakes each run whose turn has come. Before the first reconciliation it
// restores the queue from the runs' statuses, so a restart admits no more than fit.
func (q *queue) source(runs client.Reader) source.Source {
	return source.Func(func(ctx context.Context, work workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		var list v1alpha1.ReviewRunList
		if err := runs.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
		q.mu.Lock()
		defer q.mu.Unlock()
		q.wake = func(run client.ObjectKey) { work.Add(ctrl.Request{NamespacedName: run}) }
		for i := range list.Items {
			switch run := &list.Items[i]; {
			case run.Status.Clocks.Work.Since != nil:
				q.active[client.ObjectKeyFromObject(run)] = true
			case run.Status.Reason == string(reasonQueued):
				q.waiting[client.ObjectKeyFromObject(run)] = run.CreationTimestamp.Time
			}
		}
		return nil
	})
}

// enter reports whether the run has a place. If not, it is woken when it can have one.
func (q *queue) enter(run *v1alpha1.ReviewRun) bool {
	key := client.ObjectKeyFromObject(run)
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.active[key] {
		return true
	}
	q.waiting[key] = run.CreationTimestamp.Time
	if !slices.Contains(q.front(), key) {
		return false
	}
	delete(q.waiting, key)
	q.active[key] = true
	q.wakeFront()
	return true
}

func (q *queue) leave(run client.ObjectKey) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, waiting := q.waiting[run]; !waiting && !q.active[run] {
		return
	}
	delete(q.active, run)
	delete(q.waiting, run)
	q.wakeFront()
}

func (q *queue) wakeFront() {
	for _, next := range q.front() {
		q.wake(next)
	}
}

// front lists the waiting runs for which there is a place.
func (q *queue) front() []client.ObjectKey {
	free := q.places - len(q.active)
	if free <= 0 {
		return nil
	}
	line := slices.SortedFunc(maps.Keys(q.waiting), func(a, b client.ObjectKey) int {
		return cmp.Or(q.waiting[a].Compare(q.waiting[b]), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	held := map[string]int{}
	for run := range q.active {
		held[run.Namespace]++
	}
	// A run's turn is how many places its namespace would hold before it.
	turn := make(map[client.ObjectKey]int, len(line))
	for _, run := range line {
		turn[run] = held[run.Namespace]
		held[run.Namespace]++
	}
	line = slices.DeleteFunc(line, func(run client.ObjectKey) bool { return q.perNamespace > 0 && turn[run] >= q.perNamespace })
	slices.SortStableFunc(line, func(a, b client.ObjectKey) int { return cmp.Compare(turn[a], turn[b]) })
	return line[:min(free, len(line))]
}
