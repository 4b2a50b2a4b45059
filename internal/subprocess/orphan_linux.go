package subprocess

import "syscall"

// DieWithParent makes the kernel kill the child process if this process dies without stopping it, as after SIGKILL.
func DieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
