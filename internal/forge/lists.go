package forge

import (
	"context"
	"sync"

	"assay.dev/assay/internal/review"
)

const (
	pageSize = 100
	// maxPages ends a list that a server would page for ever.
	maxPages = 200
)

// allPages gives the whole list or an error: acting on a part could repeat a comment.
func allPages[T any](s *site, fetch func(page int) (items []T, more bool, err error)) ([]T, error) {
	var all []T
	for page := 1; page <= maxPages; page++ {
		items, more, err := fetch(page)
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); !more {
			return all, nil
		}
	}
	return nil, review.Fail(review.ChangeTooLarge, "the %s has a list of more than %d pages; close or delete what is no longer needed", s.title, maxPages)
}

func convert[From, To any](from []From, f func(From) To) []To {
	var to []To
	for _, item := range from {
		to = append(to, f(item))
	}
	return to
}

// orZero reads a field that a server may leave out.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// once keeps the first value that is found, and no error.
type once[T any] struct {
	mutex sync.Mutex
	value T
	found bool
}

func (o *once[T]) get(ctx context.Context, find func(context.Context) (T, error)) (T, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	var err error
	if !o.found {
		o.value, err = find(ctx)
		o.found = err == nil
	}
	return o.value, err
}
