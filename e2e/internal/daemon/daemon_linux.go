package daemon

import "syscall"

// dieWithParent has Linux kill a server when the test process ends, even if a panic or a timeout skips the clean-up.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
