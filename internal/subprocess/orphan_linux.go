package subprocess

import "syscall"

// dieWithParent makes the kernel kill the child process if kascade dies without stopping it, as after SIGKILL.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
