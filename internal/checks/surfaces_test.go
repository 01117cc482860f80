package checks

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestSurfacesThatAChangeBreaks(t *testing.T) {
	for name, c := range map[string]struct{ path, diff, want string }{
		"a route":            {"api.go", `-mux.HandleFunc("GET /v1/orders/{id}", get)`, "removes route /v1/orders/"},
		"a moved route":      {"api.js", "-app.get('/v1/orders', a)\n+router.get('/v1/orders', b)", ""},
		"a flag":             {"main.go", `-flag.BoolVar(&dry, "dry-run", false, "")`, "removes flag --dry-run"},
		"an argparse flag":   {"cli.py", `-p.add_argument("-n", "--dry-run")`, "removes flag --dry-run"},
		"a field":            {"a.proto", "message Order {\n-  string user_id = 1;\n }", "removes protobuf user_id in Order"},
		"a renumbered field": {"a.proto", "message Order {\n-  int32 n = 1;\n+  int32 n = 2;\n }", "alters protobuf n in Order"},
		"a signature":        {"cart/a.go", "-func Total(a int) int {\n+func Total(a, b int) int {", "alters exported name Total in cart"},
		"a body":             {"cart/a.go", "-func Total() int { return 1 }\n+func Total() int { return 2 }", ""},
		"an internal name":   {"internal/cart/a.go", "-func Total() {}", ""},
		"a test":             {"cart/a_test.go", "-func TestTotal() {}", ""},
		"a module's export":  {"src/a.ts", "-export const total = () => 1", "removes exported name total"},
	} {
		var got []string
		for _, s := range Surfaces(changeOf(t, "", patched(c.path, c.diff))) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s %s in %s", s.Fate(), s.Kind, s.Name, s.Scope), " in "))
		}
		NewWithT(t).Expect(strings.Join(got, "; ")).To(Equal(c.want), name)
	}
}
