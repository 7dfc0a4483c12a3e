package gltf

import (
	"fmt"
	"strconv"
)

// pointer is a place in a document, as a JSON pointer.
type pointer string

func (p pointer) key(name string) pointer { return p + "/" + pointer(name) }
func (p pointer) item(i int) pointer      { return p.key(strconv.Itoa(i)) }

// fault is an error at a place in a document.
type fault struct {
	at    pointer
	cause error
}

func (f *fault) Error() string {
	if f.at == "" {
		return f.cause.Error()
	}
	return fmt.Sprintf("%s: %v", f.at, f.cause)
}

func (f *fault) Unwrap() error { return f.cause }

func (p pointer) errorf(format string, args ...any) error {
	return &fault{p, fmt.Errorf(format, args...)}
}

// wrap places err, which may be nil, at p.
func (p pointer) wrap(err error) error {
	if err == nil {
		return nil
	}
	return &fault{p, err}
}

// follow returns the item of list, a top-level array with the given name, that
// the index at from refers to, and the item's own place.
func follow[T any](list []T, name string, index *natural, from pointer) (*T, pointer, error) {
	switch {
	case index == nil:
		return nil, "", from.errorf("this index into %s is required", name)
	case int(*index) >= len(list):
		return nil, "", from.errorf("index %d is out of range: %s has length %d", *index, name, len(list))
	}
	return &list[*index], pointer("").key(name).item(int(*index)), nil
}
