package forge

import (
	"context"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/google/go-github/v93/github"
	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

// Lists of changed files end, without saying so, at these counts. GitLab's is the default of a server of one's own.
const (
	maxGitHubFiles = 3000
	maxGitLabFiles = 1000
)

func bothNames[T any](files []T, names func(T) (old, current string)) []string {
	var paths []string
	for _, file := range files {
		old, current := names(file)
		if paths = append(paths, current); old != "" && old != current {
			paths = append(paths, old)
		}
	}
	return paths
}

func (g *gitHub) ChangedPaths(ctx context.Context, number int64) ([]string, bool, error) {
	files, err := gitHubPages(g, func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return g.client.PullRequests.ListFiles(ctx, g.owner, g.name, int(number), &page)
	})
	return bothNames(files, func(f *github.CommitFile) (string, string) { return f.GetPreviousFilename(), f.GetFilename() }), len(files) < maxGitHubFiles, err
}

// ChangedPaths takes an empty list for one that GitLab has not worked out yet.
func (g *gitLab) ChangedPaths(ctx context.Context, number int64) ([]string, bool, error) {
	files, err := gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.MergeRequestDiff, *gitlab.Response, error) {
		return g.client.MergeRequests.ListMergeRequestDiffs(g.path, number, &gitlab.ListMergeRequestDiffsOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
	return bothNames(files, func(f *gitlab.MergeRequestDiff) (string, string) { return f.OldPath, f.NewPath }), len(files) > 0 && len(files) < maxGitLabFiles, err
}

func (g *gitea) ChangedPaths(ctx context.Context, number int64) ([]string, bool, error) {
	files, err := giteaPages(g, func(page sdk.ListOptions) ([]*sdk.ChangedFile, *sdk.Response, error) {
		return g.client(ctx).ListPullRequestFiles(g.owner, g.name, number, sdk.ListPullRequestFilesOptions{ListOptions: page})
	})
	return bothNames(files, func(f *sdk.ChangedFile) (string, string) { return f.PreviousFilename, f.Filename }), true, err
}
