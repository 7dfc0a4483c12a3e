//go:build !linux

package platform

import (
	"errors"
	"os"
	"syscall"
)

// Exchange reports that only Linux swaps two folders in one step.
func Exchange(_, _ string) error { return errors.ErrUnsupported }

// StartWriteback leaves it to the system when to write a file out.
func StartWriteback(*os.File) {}

// PreferHugePages leaves the size of pages to the system.
func PreferHugePages([]byte) {}

func dieWithParent(*syscall.SysProcAttr) {}
