//go:build !linux

package live

import (
	"os"
	"os/exec"
)

// tether leaves it to the renderer to exit when its standard input ends.
func tether(*exec.Cmd) {}

func kill(p *os.Process) { _ = p.Kill() }
