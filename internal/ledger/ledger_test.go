package ledger

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// fixture is an admitted run with a budget of 100 tokens.
type fixture struct {
	*WithT
	t   *testing.T
	api client.Client
	run *v1alpha1.ReviewRun
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, run: &v1alpha1.ReviewRun{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "run", UID: "first"}}}
	scheme := runtime.NewScheme()
	f.Expect(corev1.AddToScheme(scheme)).To(Succeed())
	f.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	f.api = fake.NewClientBuilder().WithScheme(scheme).WithObjects(f.run).WithStatusSubresource(f.run).Build()
	f.Expect(f.book().Admit(t.Context(), &Admission{Settings: review.Settings{Budget: 100}})).To(Succeed())
	return f
}

func (f *fixture) ledger() *Ledger { return New(f.api, f.api, clock.RealClock{}) }

// book opens the run's book as a manager does that has just started.
func (f *fixture) book() *Book {
	book, err := f.ledger().Open(f.t.Context(), f.run)
	f.Expect(err).NotTo(HaveOccurred())
	return book
}

func summary(text string) review.Output { return review.Output{Result: &review.Result{Summary: text}} }

func TestTheFirstRecordOfATaskStands(t *testing.T) {
	f := newFixture(t)
	first, second := f.book(), f.book()
	first.Charge("task", review.Usage{Calls: 1})
	first.Charge("task", review.Usage{Calls: 2})

	f.Expect(first.Commit(t.Context(), "task", summary("first"))).To(Succeed())
	f.Expect(second.Commit(t.Context(), "task", summary("second"))).To(Succeed())

	for _, book := range []*Book{first, second, f.book()} {
		f.Expect(book.State().Records["task"].Output).To(Equal(summary("first")))
		f.Expect(book.Spent()["task"].Calls).To(BeEquivalentTo(3))
	}
	f.Expect(first.ledger.Changes()).To(Receive(HaveField("Object.GetName()", "run")))
}

func TestARunThatIsAppliedAgainStartsAfresh(t *testing.T) {
	f := newFixture(t)
	l := f.book().ledger
	again := f.run.DeepCopy()
	again.UID = "second"

	f.Expect(l.Lookup(again)).To(BeNil())
	f.Expect(l.Open(t.Context(), again)).To(HaveField("Admission()", BeNil()))
}

func TestARecordThatCannotBeBelievedIsNamed(t *testing.T) {
	for advice, damage := range map[string]func(*corev1.ConfigMap){
		"upgrade it":            func(c *corev1.ConfigMap) { c.Data[keyFormat] = "2" },
		"is damaged":            func(c *corev1.ConfigMap) { c.BinaryData[keyContent] = c.BinaryData[keyContent][:20] },
		"not this run's record": func(c *corev1.ConfigMap) { c.OwnerReferences = nil },
		"not found":             func(c *corev1.ConfigMap) { c.Data[keyShards] = "absent" },
		"holds something else":  func(c *corev1.ConfigMap) { c.BinaryData[keyContent], _ = owned.Pack(&entry{}) },
	} {
		t.Run(advice, func(t *testing.T) {
			f := newFixture(t)
			var record corev1.ConfigMap
			f.Expect(f.api.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: owned.Name(f.run, "admission")}, &record)).To(Succeed())
			damage(&record)
			f.Expect(f.api.Update(t.Context(), &record)).To(Succeed())

			f.Expect(f.ledger().Open(t.Context(), f.run)).Error().To(MatchError(And(ContainSubstring(record.Name), ContainSubstring(advice))))
		})
	}
}

func TestTheBankGrantsTheBudgetOnceAcrossRestarts(t *testing.T) {
	f := newFixture(t)
	for _, granted := range []int64{60, 40, 0} {
		f.Expect(bank{f.book()}.Debit(t.Context(), 60)).To(Equal(granted))
	}
}

func TestTheBankGrantsACancelledOrDeletedRunNothing(t *testing.T) {
	f := newFixture(t)
	f.run.Spec.Cancel = true
	f.Expect(f.api.Update(t.Context(), f.run)).To(Succeed())

	f.Expect(bank{f.book()}.Debit(t.Context(), 1)).Error().To(MatchError(ErrOver))

	f.Expect(f.api.Delete(t.Context(), f.run)).To(Succeed())
	f.Expect(bank{f.book()}.Debit(t.Context(), 1)).Error().To(MatchError(ErrOver))
}
