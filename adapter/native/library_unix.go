//go:build unix

package native

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>
*/
import "C"

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// openLibrary loads a library for good, and returns the address of symbol in it,
// or 0. The caller keeps to one thread, since dlerror belongs to the thread.
func openLibrary(path, symbol string) (uintptr, error) {
	file, name := C.CString(path), C.CString(symbol)
	defer C.free(unsafe.Pointer(file))
	defer C.free(unsafe.Pointer(name))
	library := C.dlopen(file, C.RTLD_NOW|C.RTLD_LOCAL)
	if library == nil {
		return 0, errors.New(C.GoString(C.dlerror()))
	}
	return uintptr(C.dlsym(library, name)), nil
}

// checkLibrary refuses a file that is cut short, on which dlopen would crash.
func checkLibrary(file io.ReaderAt, size int64) error {
	magic := make([]byte, len(elf.ELFMAG))
	if _, err := file.ReadAt(magic, 0); err != nil || !bytes.Equal(magic, []byte(elf.ELFMAG)) {
		return errors.New("it is not an ELF file; want a shared library")
	}
	image, err := elf.NewFile(file)
	if err != nil {
		return fmt.Errorf("it is damaged or cut short: %w", err)
	}
	for _, segment := range image.Progs {
		if end := segment.Off + segment.Filesz; end > uint64(size) {
			return fmt.Errorf("it is cut short: it has %d bytes, but a segment ends at %d", size, end)
		}
	}
	return nil
}
