package bench

import "runtime"

// allocations counts the objects that Go has put on the heap so far.
func allocations() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.Mallocs
}
