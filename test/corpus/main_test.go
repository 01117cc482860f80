package main

import (
	"strings"
	"testing"

	"assay.dev/assay/test/gittest"
	"assay.dev/assay/test/planted"
)

func TestTheFiguresOfAKnownChange(t *testing.T) {
	r := gittest.New(t)
	r.Branch("base")
	r.Write("stock.py", "count = 1\n")
	r.Commit("Start")
	r.Branch("head")
	r.Write("stock.py", "count = 1\n\nlimit = 2\ntoken = '"+planted.Secrets(1)[0].Value+"'\n")
	r.Write("go.sum", "example.com/a v1.0.0 h1:x\n")
	r.Write("vendor/a/a.go", "package a\n")
	r.Commit("Add a limit")

	var out strings.Builder
	if err := run(t.Context(), options{folder: r.Dir}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Files accounted for: 3 of 3",
		"reach the model: 3 of 4 (75.00%), without 1 in lock",
		`"vendor/a/a.go" Skipped vendored code`,
		"Blocked: 1 of 1",
		"Leaks: 0,",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %q in:\n%s", want, &out)
		}
	}
}
