package platform

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Exchange swaps two folders in one step. Where the file system cannot, as NFS
// cannot, the error is [errors.ErrUnsupported].
func Exchange(a, b string) error {
	err := unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
	if err == nil {
		return nil
	} else if errors.Is(err, unix.EINVAL) {
		err = errors.ErrUnsupported
	}
	return &os.LinkError{Op: "exchange", Old: a, New: b, Err: err}
}

// StartWriteback has the kernel begin to write a file out, so that a later [Sync]
// has little to wait for.
func StartWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // only a hint
}

// PreferHugePages asks for large pages under some memory, where the system has them.
func PreferHugePages(memory []byte) {
	if skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % uintptr(os.Getpagesize())); skip < len(memory) {
		_ = unix.Madvise(memory[skip:], unix.MADV_HUGEPAGE) // only a hint
	}
}

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = unix.SIGKILL }
