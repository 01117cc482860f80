package harness

import (
	"context"
	"net/http"
)

// Files maps paths to contents.
type Files map[string]string

// Visibility says who may read a repository.
type Visibility bool

// The visibilities.
const (
	Public  Visibility = false
	Private Visibility = true
)

// Repository is a repository on a Gitea.
type Repository struct {
	FullName string `json:"full_name"`
	CloneURL string `json:"clone_url"`
	SSHURL   string `json:"ssh_url"`

	gitea *Gitea
}

// CreateRepository makes a repository with the files on its branch main.
func (g *Gitea) CreateRepository(ctx context.Context, name string, visibility Visibility, files Files) (*Repository, error) {
	r := &Repository{gitea: g}
	options := map[string]any{"name": name, "private": visibility, "default_branch": "main"}
	if err := g.Call(ctx, http.MethodPost, "/user/repos", options, r); err != nil {
		return nil, err
	}
	_, err := r.Commit(ctx, "main", "main", "Start", files)
	return r, err
}

// Commit writes the files on top of the branch from, as the branch to, and returns the commit's ID.
func (r *Repository) Commit(ctx context.Context, from, to, message string, files Files) (string, error) {
	var changes []map[string]any
	for path, content := range files {
		changes = append(changes, map[string]any{"operation": "upload", "path": path, "content": []byte(content)})
	}
	var answer struct{ Commit struct{ SHA string } }
	err := r.post(ctx, "/contents", map[string]any{"branch": from, "new_branch": to, "message": message, "files": changes}, &answer)
	return answer.Commit.SHA, err
}

// OpenPullRequest proposes a branch for main, and returns the pull request's number.
func (r *Repository) OpenPullRequest(ctx context.Context, branch, title string) (int64, error) {
	var answer struct{ Number int64 }
	err := r.post(ctx, "/pulls", map[string]any{"base": "main", "head": branch, "title": title}, &answer)
	return answer.Number, err
}

// AddDeployKey lets the key read the repository over SSH.
func (r *Repository) AddDeployKey(ctx context.Context, key *SSHKey) error {
	return r.post(ctx, "/keys", map[string]any{"title": "assay", "key": key.authorized(), "read_only": true}, nil)
}

func (r *Repository) post(ctx context.Context, path string, in, out any) error {
	return r.Call(ctx, http.MethodPost, path, in, out)
}
