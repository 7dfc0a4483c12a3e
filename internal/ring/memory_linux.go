package ring

import (
	"errors"
	"fmt"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// Supported returns an error on a system that has no rings.
func Supported() error { return nil }

// NewMemory returns a file in memory whose size nobody can change, and a writable mapping of it.
func NewMemory(bytes int) (file *os.File, pages []byte, err error) {
	fd, err := unix.MemfdCreate("rendercap-ring", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil, os.NewSyscallError("memfd_create", err)
	}
	file = os.NewFile(uintptr(fd), "shared memory")
	if err = file.Truncate(int64(bytes)); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	if err == nil {
		pages, err = unix.Mmap(fd, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		file.Close()
		return nil, nil, fmt.Errorf("%d bytes of shared memory: %w", bytes, err)
	}
	return file, pages, nil
}

// Map maps the first bytes of memory for reading. The mapping outlasts the file.
func Map(memory *os.File, bytes int) ([]byte, error) {
	info, err := memory.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < int64(bytes) {
		return nil, fmt.Errorf("the shared memory has %d bytes; want %d", info.Size(), bytes)
	}
	pages, err := unix.Mmap(int(memory.Fd()), 0, bytes, unix.PROT_READ, unix.MAP_SHARED)
	return pages, os.NewSyscallError("mmap", err)
}

// Unmap ends a mapping.
func Unmap(pages []byte) error { return os.NewSyscallError("munmap", unix.Munmap(pages)) }

func sendFile(conn *net.UnixConn, file *os.File) error {
	_, _, err := conn.WriteMsgUnix([]byte{0}, unix.UnixRights(int(file.Fd())), nil)
	return err
}

func receiveFile(conn *net.UnixConn) (*os.File, error) {
	control := make([]byte, unix.CmsgLen(4)) // the kernel drops any second descriptor
	_, n, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	if messages, err := unix.ParseSocketControlMessage(control[:n]); err == nil && len(messages) == 1 {
		if fds, err := unix.ParseUnixRights(&messages[0]); err == nil && len(fds) == 1 {
			return os.NewFile(uintptr(fds[0]), "shared memory"), nil
		}
	}
	return nil, errors.New("no descriptor came")
}
