package reviewer

import (
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// A batch is what one conversation reviews: a slice, or a piece of one that
// proved too large.
type batch struct {
	task.Evidence
	*brief
	outputTokens int
	// bare leaves out all but the diff: guidance, intent, related code and tools.
	bare bool
	// cuts counts the splits that answers cut short have caused.
	cuts int
}

// prompt puts first what the slices of a change share, for providers' caches.
func (b batch) prompt() string {
	change := block("change", renderDiff(b.Documents))
	if b.bare {
		return b.subject() + change
	}
	return b.subject() + b.background() + block("related", renderRelated(b.Documents)) + change
}

func (b batch) background() string {
	return renderGuidance(b.Guidance, b.Documents) + block("intent", b.Intent) + block("rejected-approaches", strings.Join(b.Rejected, "\n")) +
		b.renderChecklists() + b.renderRoster()
}

func (b batch) paths() []string {
	paths := make([]string, len(b.Documents))
	for i := range b.Documents {
		paths[i] = b.Documents[i].Path
	}
	return paths
}

// shrink returns batches that ask less of the window, or nil if none can. It
// cuts whichever is largest: the diff, what is shown beside it, or the room
// for the answer. Halving a diff is no use when something else fills the window.
func (b batch) shrink() []batch {
	halves := b.halve()
	diff, extras, output := 0, 0, 0
	if halves != nil {
		diff = review.EstimateTokens(len(renderDiff(b.Documents)))
	}
	if !b.bare {
		extras = 1 + review.EstimateTokens(len(b.background())) // at least the tools
		// Related code is divided along with its hunks, until there is only one.
		related := review.EstimateTokens(len(renderRelated(b.Documents)))
		if len(b.Documents) == 1 && len(b.Documents[0].Hunks) == 1 {
			extras += related
		} else {
			diff += related
		}
	}
	if b.outputTokens > minOutputTokens {
		output = b.outputTokens
	}
	switch max(diff, extras, output) {
	case diff:
		return halves
	case output:
		b.outputTokens = lowered(b.outputTokens)
	default:
		b.bare = true
	}
	return []batch{b}
}

// halve splits by files, then by hunks, then by lines. One line gives nil.
func (b batch) halve() []batch {
	first, second := b, b
	if len(b.Documents) > 1 {
		first.Documents, second.Documents = halves(b.Documents)
		return []batch{first, second}
	}
	first.Documents, second.Documents = slices.Clone(b.Documents), slices.Clone(b.Documents)
	top, bottom := &first.Documents[0], &second.Documents[0]
	switch hunks := top.Hunks; {
	case len(hunks) > 1:
		top.Hunks, bottom.Hunks = halves(hunks)
	case len(hunks) == 1 && len(hunks[0].Lines) > 1:
		top.Hunks, bottom.Hunks = slices.Clone(hunks), slices.Clone(hunks)
		top.Hunks[0].Lines, bottom.Hunks[0].Lines = halves(hunks[0].Lines)
	default:
		return nil
	}
	return []batch{first, second}
}

func halves[T any](items []T) (first, second []T) {
	return items[:len(items)/2], items[len(items)/2:]
}
