package native

/*
#cgo LDFLAGS: -lm
#include <fenv.h>
#include "rendercap_adapter.h"

enum { table_size_v1 = offsetof(rc_adapter, poll_input) };

static const void *call_entry(uintptr_t entry) {
	return ((const rc_adapter *(*)(uint32_t))entry)(RC_INTERFACE_VERSION);
}
*/
import "C"

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"unsafe"

	"rendercap/adapter"
)

// tableSizes holds the size of rc_adapter in each interface version.
var tableSizes = [adapter.Version + 1]uint32{1: C.table_size_v1, 2: C.sizeof_rc_adapter}

// loaded holds the digest of each loaded library by its absolute path. The system
// answers a known path with the code that it has, whatever the file holds now.
var loaded sync.Map

// load opens a library, copies its table, and returns the file's SHA-256 in hex.
func load(path string, table *C.rc_adapter) (digest string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if digest, err = inspect(path); err != nil {
		return "", err
	}
	// A library built with -ffast-math changes the thread's floating-point mode as it loads.
	runtime.LockOSThread()
	var mode C.fenv_t
	C.fegetenv(&mode)
	entry, err := openLibrary(path, "rendercap_adapter_entry")
	C.fesetenv(&mode)
	runtime.UnlockOSThread()
	if err != nil {
		return "", fmt.Errorf("it cannot be loaded: %w", err)
	}
	if first, _ := loaded.LoadOrStore(path, digest); first != digest {
		return "", errors.New("the file has changed since this process loaded it")
	}
	if entry == 0 {
		return "", fmt.Errorf("it lacks the symbol rendercap_adapter_entry; want an adapter of interface version 1 to %d", adapter.Version)
	}
	return digest, copyTable(table, C.call_entry(C.uintptr_t(entry)))
}

// inspect hashes a library, and refuses a file that is none.
func inspect(path string) (digest string, err error) {
	stat, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !stat.Mode().IsRegular() {
		return "", errors.New("it is not a file; want a shared library")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	if err := checkLibrary(file, stat.Size()); err != nil {
		return "", err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// copyTable reads no more of a library's table than its version has.
func copyTable(table *C.rc_adapter, from unsafe.Pointer) error {
	if from == nil {
		return fmt.Errorf("rendercap_adapter_entry returned NULL to a host of interface versions 1 to %d", adapter.Version)
	}
	head := (*[2]uint32)(from)
	size, version := head[0], head[1]
	if version < 1 || version > adapter.Version {
		return fmt.Errorf("it has interface version %d; this program supports 1 to %d", version, adapter.Version)
	}
	want := tableSizes[version]
	if size < want {
		return fmt.Errorf("its rc_adapter has size %d; interface version %d needs %d", size, version, want)
	}
	copy(unsafe.Slice((*byte)(unsafe.Pointer(table)), want), unsafe.Slice((*byte)(from), want))
	for _, f := range []struct {
		name    string
		pointer *[0]byte
	}{{"describe", table.describe}, {"start", table.start}, {"commit", table.commit}, {"render", table.render}, {"stop", table.stop}} {
		if f.pointer == nil {
			return fmt.Errorf("its %s is NULL; want describe, start, commit, render and stop", f.name)
		}
	}
	return nil
}
