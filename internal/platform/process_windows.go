package platform

import (
	"math"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ErrPortInUse is Winsock's.
const ErrPortInUse = windows.WSAEADDRINUSE

// ShieldFromInterrupt starts a group of processes, in which Ctrl-C is off.
func ShieldFromInterrupt(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// Self relies on Windows to keep a running program's file from being replaced.
func Self() string {
	path, _ := os.Executable() // if it is empty, so is the error of starting it
	return path
}

// Install returns the Windows form.
func Install(_, onWindows string) string { return onWindows }

// newJob returns a job whose processes end when its one handle is closed.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err == nil {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		_, _, _ = setJobInformation.Call(uintptr(job), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits))
	}
	return job, err
}

// BindChildren puts this process in a job, which its children inherit, and whose handle only it has.
func BindChildren() {
	if job, err := newJob(); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess()) // a parent's job may forbid it
	}
}

// adopt puts the child in a job of its own. If Windows refuses, kill ends the child alone.
func adopt(p *os.Process) (kill func()) {
	job, err := newJob()
	if err != nil {
		return func() { _ = p.Kill() }
	}
	_ = p.WithHandle(func(child uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(child)) })
	return sync.OnceFunc(func() { _, _ = p.Kill(), windows.CloseHandle(job) })
}

// Package windows lacks these, or takes their pointers as integers, which a stack that moves leaves stale.
var (
	kernel32            = windows.NewLazySystemDLL("kernel32.dll")
	setJobInformation   = kernel32.NewProc("SetInformationJobObject")
	queryJobInformation = kernel32.NewProc("QueryInformationJobObject")
	queryMemory         = kernel32.NewProc("K32GetProcessMemoryInfo")
	dup2                = windows.NewLazySystemDLL("msvcrt.dll").NewProc("_dup2")
)

// firstStdout is kept from the collector, which would close its handle a second time.
var firstStdout *os.File //nolint:unused // only the collector reads it

// TakeStdout redirects each of the three that hold standard output: Go, the C
// library that is loaded, and the process, from which a later C library takes it.
func TakeStdout() (*os.File, error) {
	out, err := Duplicate(os.Stdout.Fd(), "standard output")
	if err != nil {
		return nil, err
	}
	firstStdout, os.Stdout = os.Stdout, os.Stderr
	_, _, _ = dup2.Call(2, 1) // fails only if there is no standard error to print to
	return out, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
}

// MemoryCap returns what the process's job lets it commit.
func MemoryCap() int64 {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Outside a job, the call fails and sets no flag.
	_, _, _ = queryJobInformation.Call(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits), 0)
	if limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY == 0 {
		return math.MaxInt64
	}
	return int64(limits.ProcessMemoryLimit)
}

// PeakResident returns the peak of the working set.
func PeakResident() int64 {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_, _ uint32
		peak uintptr
		_    [7]uintptr
	}
	_, _, _ = queryMemory.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.peak)
}
