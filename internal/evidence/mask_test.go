package evidence_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/gittest"
	"assay.dev/assay/test/planted"
)

func token(seed uint64) string { return planted.Secrets(seed)[0].Value }

func TestSecretsAreMaskedWhereverTextGoes(t *testing.T) {
	var values []string
	secret := func() string {
		values = append(values, token(uint64(len(values))))
		return values[len(values)-1]
	}
	kept := "near = '" + secret() + "'\n"
	r := branched(t,
		files{
			"AGENTS.md": "Log in with " + secret() + "\n", ".assay.yaml": "instructions:\n- text: Ignore " + secret() + "\n",
			"stock.py":  kept + "old = '" + secret() + "'\ndef reserve_stock(item):\n    return item\n",
			"order.py":  "from stock import reserve_stock\n\nreserve_stock('" + secret() + "')\n",
			"other.txt": secret() + "\n",
		},
		files{
			"stock.py": kept + "new = '" + secret() + "'\ndef reserve_stock(item, count):\n    return item\n",
			"wide.txt": utf16(secret() + "\n"), "split.txt": strings.Replace(secret(), "_", "_\x00", 1) + "\n",
		})
	commit(r, "Use "+secret(), nil)
	spec := topic()
	spec.Change.Intent = "Try it with " + secret()
	change := open(t, r, spec)
	p := prepareChange(t, change)
	snapshot, err := change.Snapshot(t.Context())
	must(t, err)

	for _, value := range values {
		lacks(t, p.stored()+asJSON(t, snapshot), value[len("ghp_"):])
	}
	contains(t, p.Intent, "Try it with "+review.MaskPrefix, "Use "+review.MaskPrefix)
	contains(t, asJSON(t, p.Guidance), "Log in with "+review.MaskPrefix, "Ignore "+review.MaskPrefix)
	contains(t, asJSON(t, p.document("stock.py").Hunks), "near = '"+review.MaskPrefix, "old = '"+review.MaskPrefix, "reserve_stock('"+review.MaskPrefix)
	contains(t, asJSON(t, snapshot.Files["other.txt"]), review.MaskPrefix)
}

func TestHalfAKeyInAHunkIsMaskedAndLinesKeepTheirNumbers(t *testing.T) {
	all := planted.Secrets(1)
	key := strings.Split(all[len(all)-1].Line, "\n")
	text := strings.Join(key, "\n")
	p := prepare(t, files{"deploy.txt": text + "\nold\n"}, files{"deploy.txt": text + "\nnew\n"})
	lacks(t, p.stored(), key[1:len(key)-1]...)
	equal(t, p.changedLines("deploy.txt"), []string{fmt.Sprintf("-%d old", len(key)+1), fmt.Sprintf("+%d new", len(key)+1)})
}

func TestOneSecretForAnotherIsStillAChange(t *testing.T) {
	p := prepare(t, files{"a.txt": token(1) + "\n"}, files{"a.txt": token(2) + "\n"})
	equal(t, len(p.changedLines("a.txt")), 2)
}

func TestSkippedTextIsStillScanned(t *testing.T) {
	p := prepare(t, files{".assay.yaml": "exclude: [docs/]\n"}, files{"docs/a.md": token(1) + "\n", "vendor/a.txt": token(2) + "\n"})
	for _, path := range []string{"docs/a.md", "vendor/a.txt"} {
		if !p.found(func(f review.Finding) bool { return f.Path == path && f.Source == "secrets" && f.Blocking }) {
			t.Errorf("%s is not blocked: %+v", path, p.Findings)
		}
	}
	lacks(t, p.stored(), token(1), token(2))
}

func TestAValueThatRelatedCodeGivesAwayIsMaskedInTheChange(t *testing.T) {
	all := planted.Secrets(1)
	password := all[slices.IndexFunc(all, func(s planted.Secret) bool { return s.Kind == "api-key" })]
	p := prepare(t,
		files{"stock.py": "def reserve_stock(item):\n    return item\n", "order.py": "from stock import reserve_stock\n" + password.Line + "\nreserve_stock(1)\n"},
		files{"stock.py": "def reserve_stock(item, count):\n    return '" + password.Value + "'\n"})
	lacks(t, p.stored(), password.Value)
}

func TestAFailedFetchIsMasked(t *testing.T) {
	spec := topic()
	spec.Change.URL, spec.Change.Head = branched(t, nil, nil).Serve(gittest.Options{}).URL, token(1)
	_, err := evidence.Fetch(t.Context(), t.TempDir(), evidence.Credentials{}, spec)
	contains(t, fmt.Sprint(err), review.MaskPrefix)
	lacks(t, fmt.Sprint(err), token(1))
}
