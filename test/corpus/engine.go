package main

import (
	"context"
	"net/http/httptest"

	"assay.dev/assay/internal/cli/manifest"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/profile"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/test/fakemodel"
)

// reviewChange does what `assay review` does with the default profile, and
// returns all that the model was sent. The cache may be nil.
func reviewChange(ctx context.Context, dir string, cache *store.Store, script ...fakemodel.Rule) (*report.Report, []fakemodel.Request, error) {
	fake := fakemodel.New(fakemodel.Config{Rules: script})
	server := httptest.NewServer(fake)
	defer server.Close()

	model := manifest.Object{"name": "main", "provider": "OpenAI", "model": "fake", "url": server.URL + "/v1"}
	spec, err := manifest.Profile{"spec": manifest.Object{"models": []any{model}}}.Complete()
	if err != nil {
		return nil, nil, err
	}
	options := local.Options{Dir: dir, Change: task.Change{Base: "base", Head: "head"}, Cache: cache}
	if options.Settings, options.Endpoints, err = profile.Resolve(spec); err != nil {
		return nil, nil, err
	}
	state, err := local.Review(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	return report.New(state.State, ""), fake.Requests(), nil
}
