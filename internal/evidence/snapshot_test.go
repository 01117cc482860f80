package evidence_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTheSnapshotHoldsOnlyWhatAModelMaySee(t *testing.T) {
	r := branched(t,
		files{
			".assay.yaml": "exclude: [private/]\n", "private/a.txt": "a\n", ".env": "A=b\n", "deploy/.env.production": "A=b\n", "tls.key": "k\n",
			"data": archive, "go.sum": "a\n", "stock.py": "def reserve():\n    pass\n", "deleted.txt": "a\n",
		},
		files{"new.txt": "new\n", "deleted.txt": gone})
	snapshot, err := open(t, r, topic()).Snapshot(t.Context())
	must(t, err)
	equal(t, slices.Sorted(maps.Keys(snapshot.Files)), []string{".assay.yaml", "new.txt", "stock.py"})
	equal(t, len(snapshot.Files["stock.py"].Lines), 2)
	equal(t, snapshot.Partial, true)
}

func TestASnapshotThatIsCutKeepsWhatIsNearTheChange(t *testing.T) {
	base := files{"z/near.txt": "near\n"}
	for n := range 45 {
		base[fmt.Sprintf("a/far/%d.txt", n)] = strings.Repeat(strings.Repeat(".", 999)+"\n", 200)
	}
	snapshot, err := open(t, branched(t, base, files{"z/new.txt": "new\n"}), topic()).Snapshot(t.Context())
	must(t, err)
	equal(t, []any{snapshot.Files["z/near.txt"].Lines, snapshot.Partial, len(snapshot.Files) < len(base)}, []any{[]string{"near"}, true, true})
}
