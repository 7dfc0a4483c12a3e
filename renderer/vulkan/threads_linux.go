package vulkan

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// markDriverThreads runs start under another thread name, which the threads that a
// driver makes meanwhile inherit. Go makes none of its own from a locked thread.
func markDriverThreads(start func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const comm = "/proc/thread-self/comm"
	if name, err := os.ReadFile(comm); err == nil && os.WriteFile(comm, []byte("vulkan-driver"), 0) == nil {
		defer func() { _ = os.WriteFile(comm, name[:len(name)-1], 0) }() // without its newline
	}
	start()
}

// driverTime returns the processor time of the threads that are not named as the
// process is: those marked, and those that a driver has named itself. The time of
// Go's threads, which may be busy while the driver is stuck, is left out.
func driverTime() (total time.Duration) {
	process, _ := threadTime("/proc/self/stat")
	paths, _ := filepath.Glob("/proc/self/task/*/stat")
	for _, path := range paths {
		if name, used := threadTime(path); name != process {
			total += used
		}
	}
	return total
}

// threadTime reads a stat file; see proc_pid_stat(5). A thread that has gone gives zeros.
func threadTime(path string) (name string, used time.Duration) {
	const tick = 10 * time.Millisecond
	data, _ := os.ReadFile(path)
	stat := string(data)
	from, to := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[to+1:])
	if from < 0 || to < from || len(fields) < 13 {
		return "", 0
	}
	var user, system int64
	_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	return stat[from+1 : to], time.Duration(user+system) * tick
}
