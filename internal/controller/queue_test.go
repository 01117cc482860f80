package controller

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
)

// In a script, +a enters and gets a place, ?a enters and must wait, and -a leaves.
// Runs were created in the reverse of the alphabet, so z is the oldest.
func TestQueue(t *testing.T) {
	for name, c := range map[string]struct {
		places        int
		script, woken string
	}{
		"fills its places":                        {2, "+a +b ?c", ""},
		"keeps a place for the run that has it":   {1, "+a ?z +a", ""},
		"gives a free place to the oldest":        {1, "+a ?b ?c -a ?b +c", "c"},
		"lets no newer run overtake":              {1, "+z ?y -z ?a +y", "y"},
		"passes on a place that is not taken":     {1, "+a ?b ?c -a -c +b", "cb"},
		"frees nothing for a run it never knew":   {1, "+a ?b -x ?b", ""},
		"frees nothing when a waiting run leaves": {1, "+a ?b ?c -c ?b", ""},
	} {
		t.Run(name, func(t *testing.T) {
			q, woken := newQueue(c.places), ""
			q.wake = func(run client.ObjectKey) { woken += run.Name }
			for step := range strings.FieldsSeq(c.script) {
				run := &v1alpha1.ReviewRun{ObjectMeta: metav1.ObjectMeta{Name: step[1:], CreationTimestamp: minute(int('z' - step[1]))}}
				if step[0] == '-' {
					q.leave(client.ObjectKeyFromObject(run))
				} else if got := q.enter(run); got != (step[0] == '+') {
					t.Fatalf("at %s, enter gave %t", step, got)
				}
			}
			if woken != c.woken {
				t.Errorf("woke %q, want %q", woken, c.woken)
			}
		})
	}
}

func TestNamespacesTakeTurns(t *testing.T) {
	g, q := NewWithT(t), newQueue(3)
	q.perNamespace, q.active[client.ObjectKey{Namespace: "busy", Name: "0"}] = 2, true
	for i, namespace := range []string{"busy", "busy", "busy", "quiet"} {
		q.waiting[client.ObjectKey{Namespace: namespace, Name: fmt.Sprint(i + 1)}] = time.Unix(int64(i), 0)
	}
	g.Expect(q.front()).To(Equal([]client.ObjectKey{{Namespace: "quiet", Name: "4"}, {Namespace: "busy", Name: "1"}}))
	q.places = 10
	g.Expect(q.front()).To(HaveLen(2))
}
