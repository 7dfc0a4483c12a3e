//go:build unix

package platform

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// OnlyFolder is the flag that keeps an open from blocking on what is no folder.
const OnlyFolder = unix.O_DIRECTORY

// Descriptors is the folder whose links are this process's open files, by number.
var Descriptors = "/proc/" + strconv.Itoa(os.Getpid()) + "/fd"

// Absolute makes a path absolute, and leaves each ".." for the system to resolve.
func Absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	dir, err := os.Getwd()
	return dir + "/" + path, err
}

// Reserved reports whether an element of a path means something else than a file of that name.
func Reserved(string) bool { return false }

// CreateNew makes a file that does not exist yet. It can be renamed while it is open.
func CreateNew(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

// Insist runs a rename, which replaces its target in one step.
func Insist(rename func() error) error { return rename() }

// Lock keeps other callers from a folder until unlock is called or the process
// ends. It adds no file. After an error, unlock does nothing.
func Lock(dir string) (unlock func(), err error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|OnlyFolder, 0)
	if err != nil {
		return func() {}, err
	}
	unlock = func() { _ = f.Close() } // only read
	if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		unlock()
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrLocked
	}
	return unlock, err
}

// Sync waits until an open file or folder is on the disk, if its file system
// knows of such a thing. It may be open only for reading.
func Sync(file *os.File) error {
	if err := file.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// Writable returns why the user may not write to a file, or make files in a folder.
func Writable(path string, info fs.FileInfo) error {
	if info.IsDir() {
		return unix.Access(path, unix.W_OK|unix.X_OK)
	}
	return unix.Access(path, unix.W_OK)
}

// MayBeLinked reports whether a file may have more than one name.
func MayBeLinked(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink > 1
}

// Duplicate returns a second descriptor for an open file, which children do not inherit.
func Duplicate(descriptor uintptr, name string) (*os.File, error) {
	fd, err := unix.FcntlInt(descriptor, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}
