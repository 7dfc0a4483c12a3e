//go:build !linux

package ring

import (
	"fmt"
	"net"
	"os"
	"runtime"
)

// Supported returns an error on a system that has no rings.
func Supported() error { return fmt.Errorf("shared frames need Linux, and this is %s", runtime.GOOS) }

// NewMemory is refused.
func NewMemory(int) (*os.File, []byte, error) { return nil, nil, Supported() }

// Map is refused.
func Map(*os.File, int) ([]byte, error) { return nil, Supported() }

// Unmap is refused.
func Unmap([]byte) error { return Supported() }

func sendFile(*net.UnixConn, *os.File) error { return Supported() }

func receiveFile(*net.UnixConn) (*os.File, error) { return nil, Supported() }
