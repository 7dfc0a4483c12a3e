//go:build unix

package platform

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrPortInUse is the error of listening on a port that is taken.
const ErrPortInUse = unix.EADDRINUSE

// ShieldFromInterrupt keeps Ctrl-C from reaching the process that cmd will start.
func ShieldFromInterrupt(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
}

// Self returns a path that starts this program, even if its file has been replaced since.
func Self() string { return "/proc/self/exe" }

// BindChildren has every later child end with this process, where no [Child] is needed for that.
func BindChildren() {}

// Install says how to get a Debian package, or what stands for it on Windows.
func Install(debianPackage, _ string) string { return "apt-get install " + debianPackage }

func adopt(p *os.Process) (kill func()) {
	return func() {
		if p.Kill() == nil { // otherwise it has been reaped, and its id may be another's
			_ = unix.Kill(-p.Pid, unix.SIGKILL)
		}
	}
}

// TakeStdout returns standard output for the caller alone. From then on, what Go
// or C code prints goes to standard error, and a reader that leaves gives the
// writer an error, not a signal.
func TakeStdout() (*os.File, error) {
	out, err := Duplicate(os.Stdout.Fd(), "standard output")
	if err != nil {
		return nil, err
	}
	signal.Ignore(unix.SIGPIPE)
	return out, unix.Dup2(unix.Stderr, unix.Stdout)
}

// MemoryCap returns the size in bytes past which the process's allocations fail,
// or the largest number if there is none.
func MemoryCap() int64 {
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) != nil {
		return math.MaxInt64
	}
	return int64(min(space.Cur, math.MaxInt64))
}

// PeakResident returns the most memory that the process has had resident, in bytes, or
// 0 if the system does not say. Getrusage would count the parent's before exec too.
func PeakResident() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(value, &kibibytes)
	return kibibytes << 10
}
