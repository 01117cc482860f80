// Package ledger keeps what a run has done and spent, in the Kubernetes API.
//
// Each finished task is one immutable record. Creating it is the commit: the
// first wins, and a repeat is harmless. The active manager is the only writer,
// so it reads a run's records once and then follows its own writes; no decision
// rests on an informer that may lag.
package ledger

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/quota"
)

// Ledger holds the books of the runs that have not finished.
type Ledger struct {
	client client.Client
	reader client.Reader
	clock  clock.PassiveClock
	// Meter holds runs to their profiles' caps.
	Meter   *quota.Meter
	changes chan event.GenericEvent

	mu    sync.Mutex
	books map[types.NamespacedName]*Book
}

// pendingChanges is how many wake-ups may wait for the controller's queue.
const pendingChanges = 1024

// New returns a ledger that writes through c and reads through the uncached reader.
func New(c client.Client, reader client.Reader, clock clock.PassiveClock) *Ledger {
	return &Ledger{
		client: c, reader: reader, clock: clock, Meter: quota.New(c, reader, clock),
		changes: make(chan event.GenericEvent, pendingChanges),
		books:   map[types.NamespacedName]*Book{},
	}
}

// Changes delivers each run whose book wants the controller's attention.
func (l *Ledger) Changes() <-chan event.GenericEvent { return l.changes }

// Wake asks the controller to look at a run.
func (l *Ledger) Wake(ctx context.Context, run *v1alpha1.ReviewRun) {
	select {
	case l.changes <- event.GenericEvent{Object: run}:
	case <-ctx.Done():
	}
}

// Open returns a run's book, which it loads the first time. Only the run's
// reconciler calls it.
func (l *Ledger) Open(ctx context.Context, run *v1alpha1.ReviewRun) (*Book, error) {
	if book := l.Lookup(run); book != nil {
		return book, nil
	}
	book := newBook(l, run)
	if err := book.load(ctx); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.books[client.ObjectKeyFromObject(run)] = book
	return book, nil
}

// Lookup returns a run's book if it is open, and nil if not.
func (l *Ledger) Lookup(run *v1alpha1.ReviewRun) *Book {
	l.mu.Lock()
	defer l.mu.Unlock()
	if book := l.books[client.ObjectKeyFromObject(run)]; book != nil && book.run.UID == run.UID {
		return book
	}
	return nil
}

// Erase deletes a run's records, so that it starts over.
func (l *Ledger) Erase(ctx context.Context, run *v1alpha1.ReviewRun) error {
	l.Close(client.ObjectKeyFromObject(run))
	return l.client.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(run.Namespace), client.MatchingLabels{v1alpha1.LabelRunUID: string(run.UID)})
}

// Read returns a run's book for someone who only reads it.
func Read(ctx context.Context, reader client.Reader, run *v1alpha1.ReviewRun) (*Book, error) {
	book := newBook(&Ledger{reader: reader}, run)
	return book, book.load(ctx)
}

// Close frees the memory of a run that is finished or gone. Its records stay.
func (l *Ledger) Close(run types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.books, run)
}
