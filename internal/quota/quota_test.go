package quota

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/api/v1alpha1"
)

func TestEveryCapHoldsAndTurnsWithTheCalendar(t *testing.T) {
	budget := &v1alpha1.Budget{Caps: v1alpha1.Caps{TokensPerDay: 100, TokensPerMonth: 150}, PerNamespace: v1alpha1.Caps{TokensPerDay: 60}}
	var spending *v1alpha1.Spending
	for _, step := range []struct {
		why, date, namespace string
		granted              int64
	}{
		{"the namespace's day", "2027-01-30", "a", 60}, {"the profile's day", "2027-01-30", "b", 40}, {"nothing is left", "2027-01-30", "c", 0},
		{"the month", "2027-01-31", "a", 50}, {"a clock put back", "2027-01-29", "b", 0}, {"a new month", "2027-02-01", "a", 60},
	} {
		var granted int64
		spending, granted = debit(spending, budget, step.date, step.namespace, 1000)
		NewWithT(t).Expect(granted).To(Equal(step.granted), step.why)
	}
}
