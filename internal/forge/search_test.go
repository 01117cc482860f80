package forge

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
)

func TestASearchOfTheOrganisationSaysWhetherItIsComplete(t *testing.T) {
	g := NewWithT(t)
	for total, complete := range map[int]bool{1: true, 101: false} {
		host := connect(t, "GitHub", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			g.Expect(r.URL.Path).To(Equal("/api/v3/search/code"))
			g.Expect(r.URL.Query().Get("q")).To(Equal(`"/v1/orders" org:acme -repo:acme/shop`))
			g.Expect(r.Header.Get("Accept")).To(ContainSubstring("text-match"), "or there are no fragments")
			fmt.Fprintf(w, `{"total_count":%d,"incomplete_results":false,"items":[{"path":"a.go","repository":{"full_name":"acme/till","private":true},
				"text_matches":[{"fragment":"get(/v1/orders)"}]}]}`, total)
		}), nil).(CodeSearcher)
		matches, whole, err := host.SearchCode(t.Context(), "/v1/orders")
		g.Expect(matches, err).To(ConsistOf(Match{Repository: "acme/till", Private: true, Path: "a.go", Fragments: []string{"get(/v1/orders)"}}))
		g.Expect(whole).To(Equal(complete))
		_, _, err = host.SearchCode(t.Context(), `a" org:other "`)
		g.Expect(err).To(MatchError(ContainSubstring("without quotes")))
	}
}
