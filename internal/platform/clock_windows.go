package platform

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	queryCounter          = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond        = ticks(kernel32.NewProc("QueryPerformanceFrequency"))
	firstTime, firstTicks = time.Now(), ticks(queryCounter)
)

func ticks(query *windows.LazyProc) (n int64) {
	_, _, _ = syscall.SyscallN(query.Addr(), uintptr(unsafe.Pointer(&n))) // it cannot fail; Call would allocate
	return n
}

// Now reads the performance counter, since Go's clock steps by up to 16 ms.
func Now() time.Time {
	n := ticks(queryCounter) - firstTicks
	return firstTime.Add(time.Duration(n/ticksPerSecond*1e9 + n%ticksPerSecond*1e9/ticksPerSecond))
}
