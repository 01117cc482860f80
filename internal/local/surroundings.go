package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"assay.dev/assay/internal/consumers"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

// programEnvironment holds no key: a linter or an agent gets only what finds programs and their caches.
func programEnvironment() []string {
	var env []string
	for _, name := range []string{"PATH", "HOME", "LANG", "XDG_CACHE_HOME", "GOPATH", "GOROOT", "GOCACHE", "GOMODCACHE"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// openSibling opens the checkout of that name beside the one under review.
func (r *run) openSibling(ctx context.Context, name string) (*git.Repository, error) {
	return git.Open(ctx, filepath.Join(filepath.Dir(r.prepared.change.Top()), name), "HEAD", "HEAD")
}

func noOrganization(context.Context, review.Surface) (consumers.Hits, error) {
	return consumers.Hits{}, errors.New("only a run in a cluster can search it")
}
