package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/quota"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Admission is a run's first record: all that it pinned when it left the queue.
type Admission struct {
	ProfileName string `json:"profileName"`
	// SharedFrom is the manager's namespace if the profile is a shared one.
	SharedFrom string                     `json:"sharedFrom,omitempty"`
	Profile    v1alpha1.ReviewProfileSpec `json:"profile"`
	Settings   review.Settings            `json:"settings"`
	// Repository is the zero value for a run that names a URL.
	Repository   v1alpha1.ReviewRepositorySpec `json:"repository,omitzero"`
	Change       task.Change                   `json:"change"`
	Untrusted    bool                          `json:"untrusted,omitempty"`
	FailedBuilds []review.Build                `json:"failedBuilds,omitempty"`
	// Memory is that of the run's series.
	Memory *review.Memory `json:"memory,omitempty"`
}

// Book is one run's part of the ledger. It is safe for concurrent use.
type Book struct {
	ledger *Ledger
	// run holds only the identity of the run.
	run *v1alpha1.ReviewRun

	mu        sync.Mutex
	admission *Admission
	account   *gateway.Account
	tab       *quota.Tab
	records   map[string]review.Record
	started   map[string]time.Time
	spent     map[string]review.Usage
}

func newBook(l *Ledger, run *v1alpha1.ReviewRun) *Book {
	return &Book{
		ledger:  l,
		run:     &v1alpha1.ReviewRun{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: run.Name, UID: run.UID}},
		records: map[string]review.Record{},
		started: map[string]time.Time{},
		spent:   map[string]review.Usage{},
	}
}

// Account returns an admitted run's budget at the gateway.
func (b *Book) Account() *gateway.Account {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.account == nil {
		profile := client.ObjectKey{Namespace: cmp.Or(b.admission.SharedFrom, b.run.Namespace), Name: b.admission.ProfileName}
		b.tab = b.ledger.Meter.Tab(profile, b.run.Namespace, bank{b})
		b.account = gateway.NewAccount(b.tab)
	}
	return b.account
}

// Settle gives the profile's caps back what the run set aside and did not spend.
func (b *Book) Settle(ctx context.Context) error {
	b.mu.Lock()
	account, tab := b.account, b.tab
	b.mu.Unlock()
	if account == nil {
		return nil
	}
	return tab.Refund(ctx, account.Drain())
}

// Admission returns what the run pinned, or nil if it has not been admitted.
func (b *Book) Admission() *Admission {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.admission
}

// State returns what the records say of an admitted run.
func (b *Book) State() *review.State {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := b.admission
	return &review.State{Settings: a.Settings, Untrusted: a.Untrusted, FailedBuilds: a.FailedBuilds, Memory: a.Memory, Records: maps.Clone(b.records)}
}

// Admit records the admission, unless the run has one.
func (b *Book) Admit(ctx context.Context, admission *Admission) error {
	return b.save(ctx, &entry{Admission: admission})
}

// Commit records a task's output with its time and cost, unless the task has a record.
func (b *Book) Commit(ctx context.Context, name string, output review.Output) error {
	b.mu.Lock()
	record := review.Record{Task: name, Output: output, Started: b.started[name], Finished: b.ledger.clock.Now(), Usage: b.spent[name]}
	b.mu.Unlock()
	if err := b.save(ctx, &entry{Record: &record}); err != nil {
		return err
	}
	b.Wake(ctx)
	return nil
}

// Wake asks the controller to look at the run.
func (b *Book) Wake(ctx context.Context) { b.ledger.Wake(ctx, b.run) }

// Start notes when a task began, unless that is known.
func (b *Book) Start(name string, at time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, known := b.started[name]; !known {
		b.started[name] = at
	}
}

// Charge adds to what a task has cost.
func (b *Book) Charge(name string, usage review.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent[name] = b.spent[name].Plus(usage)
}

// Spent returns what each task has cost so far, finished or not.
func (b *Book) Spent() map[string]review.Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.spent)
}

func (b *Book) save(ctx context.Context, e *entry) error {
	stored, err := b.create(ctx, e)
	if err != nil {
		return fmt.Errorf("saving the record of %s: %w", e.name(), err)
	}
	b.remember(stored)
	return nil
}

func (b *Book) remember(e *entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e.Admission != nil {
		b.admission = e.Admission
		return
	}
	b.records[e.Record.Task] = *e.Record
	b.spent[e.Record.Task] = e.Record.Usage
}
