package native

// #include "rendercap_adapter.h"
import "C"

import (
	"runtime"
	"slices"
	"unsafe"
)

// A loan keeps the Go memory that C has been shown alive and in place, until
// Unpin. Nothing is copied, so even a large mesh crosses at no cost.
type loan struct{ runtime.Pinner }

// lend returns values as a C array of To, or nil if there are none. A From must
// be laid out as a whole number of To.
func lend[To, From any](l *loan, values []From) *To {
	if len(values) == 0 {
		return nil
	}
	l.Pin(&values[0])
	return (*To)(unsafe.Pointer(&values[0]))
}

// lendOne returns a pointer that C may keep to a copy of value.
func lendOne[T any](l *loan, value T) *T {
	l.Pin(&value)
	return &value
}

// lendEach converts values, and lends the result.
func lendEach[To, From any](l *loan, values []From, convert func(*From) To) *To {
	converted := make([]To, len(values))
	for i := range values {
		converted[i] = convert(&values[i])
	}
	return lend[To](l, converted)
}

func lendText[S string | []byte](l *loan, text S) *C.char {
	return lend[C.char](l, append([]byte(text), 0))
}

// floats views a vector or matrix as C's, to be converted to an array.
func floats(values []float32) []C.float {
	return unsafe.Slice((*C.float)(unsafe.SliceData(values)), len(values))
}

func count[T any](values []T) C.uint32_t { return C.uint32_t(len(values)) }

func flag(set bool) C.uint32_t {
	if set {
		return 1
	}
	return 0
}

// enum returns the place of value among names, which are in the order of a C
// enum. The empty value stands for the first.
func enum[T ~string](value T, names ...T) C.uint32_t {
	return C.uint32_t(max(0, slices.Index(names, value)))
}
