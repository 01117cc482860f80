package slicing

import (
	"cmp"
	"container/heap"
	"slices"

	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

const (
	// slackPercent is how far a slice may pass its even share to keep a group whole.
	slackPercent = 15
	// usualPercent is how full slices are unless fuller ones save a round. Models get worse with bulk.
	usualPercent = 75
)

// count is how many slices to aim for.
func (l Limits) count(tokens int) int {
	rounds := divideUp(divideUp(tokens, l.Tokens), l.Parallelism)
	return min(divideUp(tokens, l.Tokens*usualPercent/100), rounds*l.Parallelism)
}

// pack puts parts into few slices, since each costs a model call's overhead, and
// into even ones, since the slowest of those that run together sets the pace.
func pack(parts []review.Part, links related.Links, limits Limits) [][]review.Part {
	total, maxTokens := review.Slice{Parts: parts}.Tokens(), limits.Tokens
	groups := gather(parts, links, maxTokens)
	fewest := min(limits.count(total), len(parts))
	bins := fill(groups, fewest, total, maxTokens)
	if len(bins) > fewest {
		// Bins that were opened late hold only leftovers, so spread the load over all.
		if even := fill(groups, len(bins), total, maxTokens); len(even) <= len(bins) {
			bins = even
		}
	}
	for _, b := range bins {
		slices.Sort(b.indexes)
	}
	slices.SortFunc(bins, func(a, b *bin) int { return cmp.Compare(a.indexes[0], b.indexes[0]) })
	packed := make([][]review.Part, len(bins))
	for i, b := range bins {
		for _, index := range b.indexes {
			packed[i] = append(packed[i], parts[index])
		}
	}
	return packed
}

type bin struct {
	number, tokens int
	indexes        []int
}

// fill puts the largest group into the emptiest of count bins, again and again. A
// group that does not fit comes apart or, if it cannot, opens another bin.
func fill(groups []*group, count, total, maxTokens int) []*bin {
	comfortable := min(maxTokens, divideUp(total, count)*(100+slackPercent)/100)
	waiting := &queue[*group]{slices.Clone(groups), func(a, b *group) int { return cmp.Or(b.tokens-a.tokens, a.first-b.first) }}
	heap.Init(waiting)
	bins := &queue[*bin]{compare: func(a, b *bin) int { return cmp.Or(a.tokens-b.tokens, a.number-b.number) }}
	for number := range count {
		heap.Push(bins, &bin{number: number})
	}
	for waiting.Len() > 0 {
		g, emptiest := waiting.take(), bins.items[0]
		switch load := emptiest.tokens + g.tokens; {
		case load > comfortable && g.halves != nil && !g.firm:
			heap.Push(waiting, g.halves[0])
			heap.Push(waiting, g.halves[1])
		case load > maxTokens && emptiest.tokens > 0:
			heap.Push(bins, &bin{bins.Len(), g.tokens, g.appendTo(nil)})
		default:
			emptiest.tokens, emptiest.indexes = load, g.appendTo(emptiest.indexes)
			heap.Fix(bins, 0)
		}
	}
	return slices.DeleteFunc(bins.items, func(b *bin) bool { return b.tokens == 0 })
}

// queue is a heap.Interface with the least item first.
type queue[T any] struct {
	items   []T
	compare func(a, b T) int
}

func (q *queue[T]) Len() int           { return len(q.items) }
func (q *queue[T]) Less(i, j int) bool { return q.compare(q.items[i], q.items[j]) < 0 }
func (q *queue[T]) Swap(i, j int)      { q.items[i], q.items[j] = q.items[j], q.items[i] }
func (q *queue[T]) Push(item any)      { q.items = append(q.items, item.(T)) }
func (q *queue[T]) take() T            { return heap.Pop(q).(T) }

func (q *queue[T]) Pop() any {
	last := q.items[len(q.items)-1]
	q.items = q.items[:len(q.items)-1]
	return last
}
