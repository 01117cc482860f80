package evidence_test

import (
	"flag"
	"testing"

	"assay.dev/assay/internal/evidence"
)

var benchmarkChange = flag.String("change", "", "a repository with the branches base and head, for the benchmarks")

func BenchmarkPrepare(b *testing.B) {
	benchmark(b, func(change *evidence.Change) error {
		_, _, err := change.Prepare(b.Context())
		return err
	})
}

func BenchmarkSnapshot(b *testing.B) {
	benchmark(b, func(change *evidence.Change) error {
		_, err := change.Snapshot(b.Context())
		return err
	})
}

func benchmark(b *testing.B, work func(*evidence.Change) error) {
	if *benchmarkChange == "" {
		b.Skip("name a repository with -change")
	}
	spec := topic()
	spec.Change.Base, spec.Change.Head = "base", "head"
	for b.Loop() {
		change, err := evidence.OpenLocal(b.Context(), *benchmarkChange, spec)
		must(b, err)
		must(b, work(change))
		must(b, change.Close())
	}
}
