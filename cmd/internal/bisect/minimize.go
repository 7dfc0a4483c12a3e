package bisect

import (
	"math/bits"
	"slices"
)

// pairLimit is the largest set from which every pair is tried for removal.
const pairLimit = 10

// minimize returns a subset of items, in order, that passes test and from which
// no one item can go. All of items must pass, and none of them must not.
//
// It tries to do without ever smaller chunks. That takes about 2 log n tests to find one
// item among n, and 2n if all are needed.
func minimize[T any](items []T, test func([]T) (bool, error)) (_ []T, err error) {
	for size := len(items); size > 1; {
		size = 1 << max(0, bits.Len(uint(min(size, len(items))-1))-1) // the next lower power of two
		before := len(items)
		if items, err = sweep(items, size, test); err != nil {
			return nil, err
		}
		if size == 1 && len(items) == before {
			return withoutPairs(items, test)
		}
	}
	// What has gone may have needed an item that is still there. An edit needs
	// earlier ones, so going backwards frees a whole chain at once.
	for before := 0; before != len(items); {
		before = len(items)
		for i := before - 1; i >= 0 && len(items) > 1; i-- {
			rest := slices.Concat(items[:i], items[i+1:])
			if ok, err := test(rest); err != nil {
				return nil, err
			} else if ok {
				items = rest
			}
		}
	}
	return withoutPairs(items, test)
}

// sweep drops each chunk that can go. It starts with the earliest, since later
// edits are nearer to the frame.
func sweep[T any](items []T, size int, test func([]T) (bool, error)) ([]T, error) {
	for i := 0; i < len(items) && (i > 0 || size < len(items)); {
		rest := slices.Concat(items[:i], items[min(i+size, len(items)):])
		switch ok, err := test(rest); {
		case err != nil:
			return nil, err
		case ok:
			items = rest
		default:
			i += size
		}
	}
	return items, nil
}

// withoutPairs finds an edit and the one that undoes it, which can only go together.
func withoutPairs[T any](items []T, test func([]T) (bool, error)) ([]T, error) {
	n := len(items)
	for i := 0; i < n && n > 2 && n <= pairLimit; i++ {
		for j := i + 1; j < n; j++ {
			rest := slices.Concat(items[:i], items[i+1:j], items[j+1:])
			if ok, err := test(rest); err != nil {
				return nil, err
			} else if ok {
				return minimize(rest, test)
			}
		}
	}
	return items, nil
}
