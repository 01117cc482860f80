package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os/exec"

	"github.com/tidwall/gjson"

	"assay.dev/assay/test/actions"
	"assay.dev/assay/test/fakemodel"
)

// actions times the commands, pages and tools on a kept review in which every file has a finding.
func (b *bench) actions() {
	for _, files := range []int{3, 500} {
		server := httptest.NewServer(fakemodel.New(fakemodel.Config{Rules: []fakemodel.Rule{{When: "(n + 0)", Report: &fakemodel.Finding{Title: "It never ends", Severity: "Suggestion"}}}}))
		home := b.home()
		b.review(home, b.synthetic(files, 0), 0, "--model-url", server.URL+"/v1")
		server.Close()
		assay := func(args ...string) *exec.Cmd { return command(home, append([]string{b.assay}, args...)...) }
		run := gjson.GetBytes(must(assay("list", "--output=json").Output()), "0.name").Str
		for _, t := range must(actions.Time(context.Background(), assay, run)) {
			b.row(fmt.Sprintf("%s, %d findings", t.Action, files), t.Took, "", 0)
		}
	}
}
