package bisect

import (
	"iter"
	"slices"
)

// pairLimit is the largest set from which every pair is tried for removal.
const pairLimit = 10

// minimize returns a subset of items, in order, that passes test and from which
// no one item can go. All of items must pass, and none of them must not. It is
// delta debugging, which tries ever smaller chunks alone and then without.
func minimize[T any](items []T, test func([]T) (bool, error)) ([]T, error) {
	for parts := 2; len(items) > 1; {
		parts = min(parts, len(items))
		smaller, err := firstPassing(candidates(items, parts), test)
		switch {
		case err != nil:
			return nil, err
		case smaller == nil && parts == len(items):
			return items, nil
		case smaller == nil:
			parts *= 2
		case 2*len(smaller) <= len(items):
			items, parts = smaller, 2
		default:
			items, parts = smaller, max(parts-1, 2)
		}
	}
	return items, nil
}

// candidates yields the subsets to try when items are cut into parts.
func candidates[T any](items []T, parts int) iter.Seq[[]T] {
	n := len(items)
	return func(yield func([]T) bool) {
		// Later edits come first, as they are nearer to the frame.
		for i := parts; i > 0; i-- {
			if !yield(items[(i-1)*n/parts : i*n/parts]) {
				return
			}
		}
		for i := 0; i < parts && parts > 2; i++ {
			if !yield(slices.Concat(items[:i*n/parts], items[(i+1)*n/parts:])) {
				return
			}
		}
		// An edit and the one that undoes it can only go together.
		for i := 0; i < n && parts == n && n > 3 && n <= pairLimit; i++ {
			for j := i + 1; j < n; j++ {
				if !yield(slices.Concat(items[:i], items[i+1:j], items[j+1:])) {
					return
				}
			}
		}
	}
}

func firstPassing[T any](subsets iter.Seq[[]T], test func([]T) (bool, error)) ([]T, error) {
	for subset := range subsets {
		if ok, err := test(subset); ok || err != nil {
			return subset, err
		}
	}
	return nil, nil
}
