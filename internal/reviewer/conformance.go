package reviewer

import (
	"context"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// conform holds the change against its specifications, in as few calls as fit.
func (j *assignment) conform(ctx context.Context) (review.Result, error) {
	var groups [][]string
	room, tokens := 0, map[string]int{}
	for _, part := range j.spec.Slice.Parts {
		tokens[part.Path] += part.Tokens
	}
	paths := j.spec.Slice.Paths()
	for _, path := range paths {
		if len(groups) == 0 || tokens[path] > room {
			groups, room = append(groups, nil), j.spec.Settings.SliceTokens
		}
		groups[len(groups)-1], room = append(groups[len(groups)-1], path), room-tokens[path]
	}
	readings, err := inParallel(ctx, len(groups), func(ctx context.Context, i int) (review.Result, error) {
		return j.readFiles(ctx, &brief{
			Reviewer: review.Reviewer{Name: j.spec.Name, Model: j.spec.Settings.Reviewer},
			specs:    j.Evidence.Specs, roster: task.Roster(paths, groups[i]),
		}, groups[i])
	})
	return gather(j.spec.Name, readings), err
}
