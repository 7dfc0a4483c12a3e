package live

import (
	"os"
	"os/exec"
	"syscall"
)

// tether has the kernel kill the child when its parent dies. The child gets a
// process group of its own, so that Ctrl-C reaches only the parent.
func tether(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
}

// kill ends the child's whole group, in case the command is a wrapper script.
func kill(p *os.Process) {
	if p.Kill() == nil { // otherwise it has been reaped, and its id may be another's
		_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	}
}
