package bench

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// allocations counts the objects that Go has put on the heap so far.
func allocations() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.Mallocs
}

// peakRSS returns the most memory that the process has had resident, in bytes, or
// 0 if the system does not say. Getrusage would count the parent's before exec too.
func peakRSS() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(value, &kibibytes)
	return kibibytes << 10
}
