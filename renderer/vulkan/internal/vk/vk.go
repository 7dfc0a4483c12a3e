// Package vk is a thin binding of the Vulkan calls that the engine uses, and
// the only package that touches Vulkan's C API. It opens the loader at run
// time, so a program that never starts the engine needs no Vulkan.
//
// Every structure handed to Vulkan lives in C memory (see arena), which keeps
// cgo's pointer rules and costs no Go allocation.
package vk

//go:generate go run rendercap/tools/vkgen

// #cgo !windows LDFLAGS: -ldl
// #include "binding.h"
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// ErrNoLoader means that libvulkan is absent or too old.
var ErrNoLoader = errors.New("the Vulkan loader is missing")

var openLoader = sync.OnceValue(func() error {
	if missing := C.openLoader(); missing != nil {
		return fmt.Errorf("%w (%s not found)", ErrNoLoader, C.GoString(missing))
	}
	return nil
})

// Result is a VkResult other than success. It matches with errors.Is.
type Result int32

// The results that callers tell apart.
const (
	Timeout              Result = C.VK_TIMEOUT
	NotReady             Result = C.VK_NOT_READY
	Suboptimal           Result = C.VK_SUBOPTIMAL_KHR
	OutOfDate            Result = C.VK_ERROR_OUT_OF_DATE_KHR
	OutOfHostMemory      Result = C.VK_ERROR_OUT_OF_HOST_MEMORY
	OutOfDeviceMemory    Result = C.VK_ERROR_OUT_OF_DEVICE_MEMORY
	InitializationFailed Result = C.VK_ERROR_INITIALIZATION_FAILED
	DeviceLost           Result = C.VK_ERROR_DEVICE_LOST
	IncompatibleDriver   Result = C.VK_ERROR_INCOMPATIBLE_DRIVER
)

var resultNames = map[Result]string{
	Timeout:                          "VK_TIMEOUT",
	C.VK_INCOMPLETE:                  "VK_INCOMPLETE",
	OutOfHostMemory:                  "VK_ERROR_OUT_OF_HOST_MEMORY",
	OutOfDeviceMemory:                "VK_ERROR_OUT_OF_DEVICE_MEMORY",
	InitializationFailed:             "VK_ERROR_INITIALIZATION_FAILED",
	DeviceLost:                       "VK_ERROR_DEVICE_LOST",
	C.VK_ERROR_MEMORY_MAP_FAILED:     "VK_ERROR_MEMORY_MAP_FAILED",
	C.VK_ERROR_LAYER_NOT_PRESENT:     "VK_ERROR_LAYER_NOT_PRESENT",
	C.VK_ERROR_EXTENSION_NOT_PRESENT: "VK_ERROR_EXTENSION_NOT_PRESENT",
	C.VK_ERROR_FEATURE_NOT_PRESENT:   "VK_ERROR_FEATURE_NOT_PRESENT",
	IncompatibleDriver:               "VK_ERROR_INCOMPATIBLE_DRIVER",
	C.VK_ERROR_TOO_MANY_OBJECTS:      "VK_ERROR_TOO_MANY_OBJECTS",
	C.VK_ERROR_FORMAT_NOT_SUPPORTED:  "VK_ERROR_FORMAT_NOT_SUPPORTED",
	C.VK_ERROR_FRAGMENTED_POOL:       "VK_ERROR_FRAGMENTED_POOL",
	C.VK_ERROR_OUT_OF_POOL_MEMORY:    "VK_ERROR_OUT_OF_POOL_MEMORY",
	C.VK_ERROR_SURFACE_LOST_KHR:      "VK_ERROR_SURFACE_LOST_KHR",
	C.VK_ERROR_UNKNOWN:               "VK_ERROR_UNKNOWN",
}

func (r Result) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return fmt.Sprintf("VkResult %d", int32(r))
}

func check(call string, r C.VkResult) error {
	if r == C.VK_SUCCESS {
		return nil
	}
	return fmt.Errorf("%s: %w", call, Result(r))
}

// arena hands out zeroed C memory until it is reset or freed.
type arena struct {
	chunks []unsafe.Pointer
	size   uintptr // of the last chunk
	used   uintptr
}

func (a *arena) take(n uintptr) unsafe.Pointer {
	n = (n + 15) &^ 15
	if len(a.chunks) == 0 || a.used+n > a.size {
		a.size, a.used = max(n, 2*a.size, 2048), 0
		a.chunks = append(a.chunks, C.malloc(C.size_t(a.size)))
	}
	p := unsafe.Add(a.chunks[len(a.chunks)-1], a.used)
	a.used += n
	clear(unsafe.Slice((*byte)(p), n))
	return p
}

// reset reuses the last and largest chunk.
func (a *arena) reset() *arena {
	a.used = 0
	return a
}

func (a *arena) free() {
	for _, p := range a.chunks {
		C.free(p)
	}
	*a = arena{}
}

// array returns n zero values in C memory.
func array[T any](a *arena, n int) []T {
	if n == 0 {
		return nil
	}
	var v T
	return unsafe.Slice((*T)(a.take(uintptr(n)*unsafe.Sizeof(v))), n)
}

// put copies values to C memory, and returns the first; nil if there is none.
func put[T any](a *arena, values ...T) *T {
	out := array[T](a, len(values))
	copy(out, values)
	return first(out)
}

func first[T any](values []T) *T { return unsafe.SliceData(values) }

func size[T any](values []T) C.uint32_t { return C.uint32_t(len(values)) }

func (a *arena) text(s string) *C.char {
	return (*C.char)(unsafe.Pointer(put(a, append([]byte(s), 0)...)))
}

func (a *arena) texts(list []string) **C.char {
	out := array[*C.char](a, len(list))
	for i, s := range list {
		out[i] = a.text(s)
	}
	return first(out)
}

// enumerate makes Vulkan's two calls: one for the count, one for the items.
func enumerate[T any](a *arena, name string, call func(*C.uint32_t, *T) C.VkResult) ([]T, error) {
	n := put[C.uint32_t](a, 0)
	if err := check(name, call(n, nil)); err != nil {
		return nil, err
	}
	items := array[T](a, int(*n))
	err := check(name, call(n, first(items)))
	return items[:min(len(items), int(*n))], err
}

func truth(b bool) C.VkBool32 {
	if b {
		return C.VK_TRUE
	}
	return C.VK_FALSE
}
