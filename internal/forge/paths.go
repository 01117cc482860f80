package forge

import (
	"context"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/google/go-github/v93/github"
	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

// maxGitHubFiles is where a list of changed files ends, without saying so.
const maxGitHubFiles = 3000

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

// ChangedPaths goes by the request's own count. That is empty until GitLab has worked
// out the diff, and ends in + if a limit on files or lines cut the diff short.
func (g *gitLab) ChangedPaths(ctx context.Context, number int64) ([]string, bool, error) {
	mr, response, err := g.client.MergeRequests.GetMergeRequest(g.path, number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return nil, false, g.fail(response, err)
	}
	files, err := gitLabPages(g, func(page gitlab.ListOptions) ([]*gitlab.MergeRequestDiff, *gitlab.Response, error) {
		return g.client.MergeRequests.ListMergeRequestDiffs(g.path, number, &gitlab.ListMergeRequestDiffsOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
	return bothNames(files, func(f *gitlab.MergeRequestDiff) (string, string) { return f.OldPath, f.NewPath }), orZero(mr).ChangesCount == strconv.Itoa(len(files)), err
}

func (g *gitea) ChangedPaths(ctx context.Context, number int64) ([]string, bool, error) {
	files, err := giteaPages(g, func(page sdk.ListOptions) ([]*sdk.ChangedFile, *sdk.Response, error) {
		return g.client(ctx).ListPullRequestFiles(g.owner, g.name, number, sdk.ListPullRequestFilesOptions{ListOptions: page})
	})
	return bothNames(files, func(f *sdk.ChangedFile) (string, string) { return f.PreviousFilename, f.Filename }), true, err
}
