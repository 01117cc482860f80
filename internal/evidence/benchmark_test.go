package evidence_test

import (
	"flag"
	"testing"

	"assay.dev/assay/internal/evidence"
)

var benchmarkChange = flag.String("change", "", "a repository with the branches base and head, for BenchmarkPrepare")

func BenchmarkPrepare(b *testing.B) {
	if *benchmarkChange == "" {
		b.Skip("name a repository with -change")
	}
	spec := topic()
	spec.Change.Base, spec.Change.Head = "base", "head"
	for b.Loop() {
		change, err := evidence.OpenLocal(b.Context(), *benchmarkChange, spec)
		must(b, err)
		_, _, err = change.Prepare(b.Context())
		must(b, err)
		must(b, change.Close())
	}
}
