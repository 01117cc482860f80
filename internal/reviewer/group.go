package reviewer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// regroup has the model rearrange the slices' parts. With a Failure for an
// output, the plan's slices stay.
func regroup(ctx context.Context, spec *task.Spec, client model.Client) (review.Output, error) {
	parts, listing := listParts(spec.Slices)
	limit := spec.Settings.SliceTokens
	prompt := fmt.Sprintf("The limit is %d tokens a group.\n%s", limit, block("parts", listing))
	start := newConversation(client, spec.Settings.Reviewer, groupRole)
	groups, err := hold(start, func(c *conversation) ([][]review.Part, error) {
		a, err := c.ask(ctx, prompt, isList)
		if err != nil {
			return nil, err
		}
		return readGroups(a, parts, limit)
	})
	switch {
	case isFailure(err):
		return review.Output{Failure: review.AsFailure(err)}, nil
	case err != nil:
		return review.Output{}, err
	}
	return review.Output{Slices: review.NewSlices(groups)}, nil
}

// listParts numbers the parts from 1.
func listParts(planned []review.Slice) (parts []review.Part, listing string) {
	var out strings.Builder
	for _, slice := range planned {
		out.WriteString("## group\n")
		for _, part := range slice.Parts {
			parts = append(parts, part)
			fmt.Fprintf(&out, "%d %s %d\n", len(parts), literal(part.Path), part.Tokens)
		}
	}
	return parts, out.String()
}

func readGroups(a answer, parts []review.Part, limit int) ([][]review.Part, error) {
	var groups [][]review.Part
	used := make([]bool, len(parts))
	lists, _ := a["groups"].([]any)
	for _, list := range lists {
		var group review.Slice
		numbers, _ := list.([]any)
		for _, number := range numbers {
			n, err := strconv.Atoi(fmt.Sprint(number))
			switch {
			case err != nil || n < 1 || n > len(parts):
				return nil, badGrouping("invents a part")
			case used[n-1]:
				return nil, badGrouping("repeats part of " + literal(parts[n-1].Path))
			}
			used[n-1], group.Parts = true, append(group.Parts, parts[n-1])
		}
		// A part that is too large by itself cannot be grouped any better.
		if len(group.Parts) > 1 && group.Tokens() > limit {
			return nil, badGrouping(fmt.Sprintf("has a slice of %d tokens, above the limit of %d", group.Tokens(), limit))
		}
		if len(group.Parts) > 0 {
			groups = append(groups, group.Parts)
		}
	}
	if i := slices.Index(used, false); i >= 0 {
		return nil, badGrouping("drops part of " + literal(parts[i].Path))
	}
	return groups, nil
}

func badGrouping(fault string) error {
	return review.Fail(review.UnusableAnswer, "the model's grouping %s, so the planned slices stay", fault)
}
