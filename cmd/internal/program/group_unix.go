//go:build unix

package program

import (
	"os"

	"golang.org/x/sys/unix"
)

// killGroup ends what a program started, even once the program itself has gone.
// A group's id is not given out again while it has members.
func killGroup(leader *os.Process) { _ = unix.Kill(-leader.Pid, unix.SIGKILL) }
