package platform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/windows"
)

// OnlyFolder is no flag, since nothing in a Windows folder blocks an open.
const OnlyFolder = 0

// Descriptors is empty, since open files have no names.
var Descriptors = ""

// Absolute resolves ".." at once, as Windows does.
func Absolute(path string) (string, error) { return filepath.Abs(path) }

// Reserved holds for a device such as NUL, a stream, and a name whose last dots or spaces Windows drops.
func Reserved(element string) bool {
	return element != "" && element != "." && element != ".." && (!filepath.IsLocal(element) || strings.TrimRight(element, ". ") != element)
}

// open opens a file or a folder, and keeps nobody else from it.
func open(path string, access uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

// CreateNew goes through a root, since only then does Go let others move the file.
func CreateNew(path string) (*os.File, error) {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(filepath.Base(path), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

// Insist tries for two seconds, since a virus scanner, an indexer or a viewer
// holds a new file open for a moment, and it cannot be moved or replaced meanwhile.
func Insist(rename func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := rename()
		if pause > time.Second || !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		time.Sleep(pause)
	}
}

// Lock holds a kernel object that is named after the folder's identity, since
// Windows locks only files. It keeps out the processes of this machine alone.
func Lock(dir string) (unlock func(), err error) {
	unlock = func() {}
	folder, err := open(dir, 0)
	if err != nil {
		return unlock, err
	}
	var id windows.ByHandleFileInformation
	if err := cmp.Or(windows.GetFileInformationByHandle(folder, &id), windows.CloseHandle(folder)); err != nil {
		return unlock, err
	}
	name := fmt.Sprintf(`Global\rendercap-%x-%x-%x`, id.VolumeSerialNumber, id.FileIndexHigh, id.FileIndexLow)
	event, err := windows.CreateEvent(nil, 0, 0, windows.StringToUTF16Ptr(name))
	if event != 0 {
		unlock = sync.OnceFunc(func() { _ = windows.CloseHandle(event) })
	}
	// Access is denied to the object of another user.
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		unlock()
		err = ErrLocked
	}
	return unlock, err
}

// Sync opens the file again if need be, since only a writer may flush. Folders
// are left to the file system's journal.
func Sync(file *os.File) error {
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return err
	}
	if err := file.Sync(); !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return err
	}
	writer, err := os.OpenFile(file.Name(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writer.Sync(), writer.Close())
}

// Writable asks for the right to write, which for a folder is that to add a file.
func Writable(path string, _ fs.FileInfo) error {
	handle, err := open(path, windows.FILE_WRITE_DATA)
	if err != nil {
		return err
	}
	return windows.CloseHandle(handle)
}

// MayBeLinked is true, since info holds no count of names.
func MayBeLinked(fs.FileInfo) bool { return true }

// Duplicate takes a handle.
func Duplicate(handle uintptr, name string) (*os.File, error) {
	var second windows.Handle
	self := windows.CurrentProcess()
	if err := windows.DuplicateHandle(self, windows.Handle(handle), self, &second, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(second), name), nil
}
